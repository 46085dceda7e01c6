#include "formats/phong/material.h"

#include "formats/phong/exponent.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

namespace scene::phong {
namespace {

double unit(double value) {
    return value > 0 ? std::min(value, 1.0) : 0;
}

Vec3 unit(const Vec3& color) {
    return {unit(color.r), unit(color.g), unit(color.b)};
}

/// Whether glTF reads the picture as the map means it.
bool isPlain(const Map& map) {
    return !map.channel && map.base == 0 && map.gain == 1 && !map.isExponent;
}

std::string keyOf(const Map& map) {
    return fmt::format("\n{}\n{} {} {} {}", map.reference, map.channel.value_or(-1), map.base, map.gain,
                       map.isExponent);
}

const Pixel& stretchedAt(const Picture& picture, PixelSize size, size_t x, size_t y) {
    return picture.at(x * picture.size.width / size.width, y * picture.size.height / size.height);
}

/// Copies the numbers of `map`, whose picture is `from`, into one channel of `into`. The smaller one is stretched.
void copyChannel(Picture& into, int channel, const Map& map, const Picture& from) {
    std::array<uint8_t, 256> levels{};
    for (size_t level = 0; level < levels.size(); ++level) {
        const double value = map.base + map.gain * static_cast<double>(level) / 255;
        levels[level] =
            static_cast<uint8_t>(std::lround(255 * unit(map.isExponent ? roughnessFromExponent(value) : value)));
    }
    const int source = map.channel.value_or(channel == 3 && from.opaque() ? 1 : channel);
    const PixelSize size{std::max(into.size.width, from.size.width), std::max(into.size.height, from.size.height)};
    checkPictureSize(size);
    Picture joined(size);
    for (size_t y = 0; y < size.height; ++y)
        for (size_t x = 0; x < size.width; ++x) {
            joined.at(x, y) = stretchedAt(into, size, x, y);
            joined.at(x, y)[channel] = levels[stretchedAt(from, size, x, y)[source]];
        }
    into = std::move(joined);
}

class Converter {
public:
    Converter(const Description& from, Images& images, Material layers)
        : from_(from), images_(images), material_(std::move(layers)) {}

    Material run(Notes& notes) {
        material_.name = from_.name;
        material_.doubleSided = from_.doubleSided;
        readBaseColor();
        readRoughnessAndMetal();
        readNormals();
        readEmission();
        material_.occlusionTexture = use(from_.occlusionMap);
        if (from_.specularMap)
            material_.specularColorTexture = use(from_.specularMap);
        noteUnusedMaps(notes);
        return material_;
    }

private:
    TextureUse use(const Map& map) { return use(map, images_.image(map.reference)); }

    /// `image`, laid out as `map` is.
    TextureUse use(const Map& map, ImageId image) {
        used_.insert(map.reference);
        return textureUse(map, image, images_);
    }

    void readBaseColor() {
        const Map& color = from_.colorMap;
        const Map& opacity = from_.opacityMap;
        if (const ImageId joined = withOpacity(color, opacity)) {
            material_.baseColorTexture = use(color ? color : opacity, joined);
            used_.insert(opacity.reference);
        } else {
            material_.baseColorTexture = use(color);
        }
        const bool hasOpacityMap = opacity && used_.contains(opacity.reference);
        const double alpha = unit(from_.opacity);
        material_.baseColor = {color && material_.baseColorTexture && !from_.tints ? Vec3(1) : unit(from_.diffuse),
                               hasOpacityMap && alpha == 0 ? 1 : alpha};
        if (hasOpacityMap || material_.baseColor.a < 1)
            material_.alphaMode = AlphaMode::blend;
    }

    /// glTF keeps opacity in the base colour's alpha. None if there is nothing to join.
    ImageId withOpacity(const Map& color, const Map& opacity) {
        if (!opacity || (opacity.reference == color.reference && isPlain(opacity)))
            return {};
        const std::string key = "alpha\n" + color.reference + keyOf(opacity);
        return images_.derived(key, (color ? color : opacity).reference, [&]() -> std::optional<Picture> {
            const std::optional<Picture> alpha = images_.pixels(opacity.reference);
            if (!alpha)
                return {};
            std::optional<Picture> joined = color ? images_.pixels(color.reference) : Picture(alpha->size, Pixel(255));
            if (joined)
                copyChannel(*joined, 3, opacity, *alpha);
            return joined;
        });
    }

    /// glTF keeps roughness in the green of one picture, and metal in its blue.
    ImageId packed(const Map& roughness, const Map& metal) {
        const Map& first = roughness ? roughness : metal;
        // A picture serves as it is only if its other channel is wanted too, or is multiplied by zero.
        const bool suffices = roughness && metal ? roughness.reference == metal.reference
                                                 : (roughness ? material_.metallic : material_.roughness) == 0;
        if (!first || (suffices && isPlain(roughness) && isPlain(metal)))
            return images_.image(first.reference);
        const auto make = [&]() -> std::optional<Picture> {
            Picture joined({1, 1}, Pixel(255));
            for (const auto& [channel, map] : {std::pair(1, &roughness), std::pair(2, &metal)}) {
                if (const std::optional<Picture> picture = *map ? images_.pixels(map->reference) : std::nullopt)
                    copyChannel(joined, channel, *map, *picture);
                else if (*map)
                    return {};
            }
            return joined;
        };
        return images_.derived("metal" + keyOf(roughness) + keyOf(metal), first.reference, make);
    }

    void readRoughnessAndMetal() {
        const Map& roughness = from_.roughnessMap;
        const Map& metal = from_.metalMap;
        material_.roughness = unit(from_.roughness);
        material_.metallic = unit(from_.metallic);
        if (const ImageId image = packed(roughness, metal)) {
            material_.metallicRoughnessTexture = use(roughness ? roughness : metal, image);
            used_.insert(metal.reference);
            material_.roughness = roughness ? 1 : material_.roughness;
            material_.metallic = metal ? 1 : material_.metallic;
        }
    }

    /// Most exporters put normal maps in the slot for heights.
    void readNormals() {
        if (from_.normalMap || !from_.bumpMap)
            material_.normalTexture = use(from_.normalMap);
        else if (images_.holdsNormals(from_.bumpMap.reference))
            material_.normalTexture = use(from_.bumpMap);
        if (material_.normalTexture)
            material_.normalTexture.amount = (from_.normalMap ? from_.normalMap : from_.bumpMap).strength;
    }

    void readEmission() {
        material_.emissiveTexture = use(from_.emissionMap);
        const Vec3& color = from_.emissive;
        material_.emissiveStrength = std::max({1.0, color.r, color.g, color.b});
        material_.emissive =
            material_.emissiveTexture && color == Vec3(0) ? Vec3(1) : unit(color / material_.emissiveStrength);
    }

    void noteUnusedMaps(Notes& notes) {
        std::vector<std::string> list;
        for (const std::string& reference : from_.references)
            if (!reference.empty() && used_.insert(reference).second)
                list.push_back(images_.describe(reference));
        if (!list.empty())
            notes.add(Code::leftOut,
                      "material '{}': left out maps that glTF has no place for or that cannot be read: '{}'",
                      material_.name, fmt::join(list, "', '"));
    }

    const Description& from_;
    Images& images_;
    Material material_;
    std::set<std::string> used_;
};

} // namespace

TextureUse textureUse(const Map& map, ImageId image, Images& images) {
    if (!image)
        return {};
    TextureUse use{images.texture(image, map.wrapS, map.wrapT, map.nearest)};
    use.texCoord = map.texCoord;
    use.scale = map.scale;
    use.rotation = map.radians;
    // The file's v runs upwards and glTF's downwards, so a picture scales and turns about the corner (0, 1).
    use.offset =
        Vec2(map.offset.x, 1 - map.offset.y) - map.scale.y * Vec2(std::sin(map.radians), std::cos(map.radians));
    return use;
}

Material convert(const Description& description, Images& images, Notes& notes, Material layers) {
    return Converter(description, images, std::move(layers)).run(notes);
}

} // namespace scene::phong
