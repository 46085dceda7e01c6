#include "formats/fbx/phong.h"

#include "formats/image/codecs.h"
#include "formats/io/locator.h"

#include <algorithm>

namespace scene::fbx {
namespace {

/// The coordinates have the transform of `baked` worked in, so a map states what is left of its own.
void place(Phong::Map& map, const TextureUse& use, const TextureUse& baked) {
    const std::optional<Mat3> remaining = remainingTransform(use, baked);
    if (!remaining)
        return;
    const Mat3& rest = *remaining;
    map.translation = Vec2(glm::inverse(rest)[2]);
    map.radians = std::atan2(rest[0].y, rest[0].x);
    map.scaling = {glm::length(rest[0]), glm::determinant(rest) / glm::length(rest[0])};
}

} // namespace

/// Nothing if the picture stays as it is.
std::optional<Picture> Phongs::Recipe::applied(const Bytes& content) const {
    const bool keepsColors = channel < 0 && factor[0] == 1 && factor[1] == 1 && factor[2] == 1;
    const bool jpeg = mediaTypeOf(content) == "image/jpeg";
    // A cut-off of zero only takes the alpha away, which JPEG has not.
    if (keepsColors && (cutoff ? jpeg && *cutoff <= factor[3] : factor[3] == 1))
        return {};
    std::array<Pixel, 256> table{};
    for (size_t level = 0; level < table.size(); ++level) {
        const double value = static_cast<double>(level) / 255;
        Vec4 result(0, 0, 0, cutoff ? double(value * factor[3] >= *cutoff) : value * factor[3]);
        for (int part = 0; part < 3; ++part)
            result[part] = channel < 0 ? srgbFromLinear(linearFromSrgb(value) * factor[part]) : value * factor[part];
        table[level] = Pixel(glm::round(glm::clamp(result, 0.0, 1.0) * 255.0));
    }
    Picture picture = jpeg ? decodeJpeg(content) : decodePng(content);
    bool changed = false;
    for (Pixel& pixel : picture.pixels) {
        const Pixel before = pixel;
        for (int part = 0; part < 4; ++part)
            pixel[part] = table[before[channel < 0 || part == 3 ? part : channel]][part];
        changed = changed || pixel != before;
    }
    return changed ? std::optional(std::move(picture)) : std::nullopt;
}

size_t Phongs::fileOf(ImageId image, const Recipe& recipe) {
    const auto [entry, isNew] = places_.try_emplace({image, recipe}, files.size());
    if (!isNew)
        return entry->second;
    const Bytes content = bytesOf(scene_, image);
    const Path name = imageFileName(scene_, image, content);
    if (const std::optional<Picture> picture = recipe.applied(content)) {
        files.push_back({names_.take(name.stem().native(), ".png"), encodePng(*picture)});
        return entry->second;
    }
    // Several recipes may leave a picture as it is.
    const auto [plain, isFirst] = places_.try_emplace({image, Recipe{.channel = -2}}, files.size());
    if (isFirst)
        files.push_back({names_.take(name.stem().native(), name.extension().native()), content});
    return entry->second = plain->second;
}

Phong Phongs::of(MaterialId id) {
    Phong phong{plainMaterial(scene_, id)};
    Material& material = phong.material;
    const auto add = [&](std::string_view property, const TextureUse& use, const Recipe& recipe) {
        const ImageId image = imageOf(scene_, use);
        if (!image)
            return false;
        const SamplerId stated = scene_.textures[use.texture].sampler;
        const Sampler sampler = stated ? scene_.samplers[stated] : Sampler();
        const bool other = setOf(use) != setOf(material.baseColorTexture);
        Phong::Map& map = phong.maps.emplace_back(Phong::Map{property, fileOf(image, recipe), other, sampler.wrapS,
                                                             sampler.wrapT, sampler.magFilter == Filter::nearest});
        place(map, use, other ? TextureUse() : material.baseColorTexture);
        return true;
    };
    const bool masked = material.alphaMode == AlphaMode::mask;
    const Vec4 tint(Vec3(material.baseColor), masked ? scene_.materials[id].baseColor.a : material.baseColor.a);
    Recipe color{.factor = {tint.r, tint.g, tint.b, tint.a}};
    if (material.alphaMode != AlphaMode::blend)
        color.cutoff = masked ? material.alphaCutoff : 0;
    if (add("DiffuseColor", material.baseColorTexture, color)) {
        material.baseColor = Vec4(1);
        if (material.alphaMode != AlphaMode::opaque)
            add("TransparentColor", material.baseColorTexture, color);
    }
    const Vec3& glow = material.emissive;
    if (glow != Vec3(0) && add("EmissiveColor", material.emissiveTexture, {.factor = {glow.r, glow.g, glow.b, 1}}))
        material.emissive = Vec3(1);
    add("NormalMap", material.normalTexture, {});
    add("glTF|occlusion", material.occlusionTexture, {});
    for (const auto& [property, channel, factor] :
         {std::tuple("ShininessExponent", 1, material.roughness), std::tuple("ReflectionFactor", 2, material.metallic)})
        if (factor > 0)
            add(property, material.metallicRoughnessTexture, {channel, {factor, factor, factor, 1}, 0});
    return phong;
}

} // namespace scene::fbx
