#include "libscene/ops/boxlod/paint.h"

#include "libscene/base/parallel.h"
#include "libscene/query/accessor.h"

#include <algorithm>
#include <set>

namespace scene::boxlod {
namespace {

/// Keeps one pixel of each block, from a place that varies so that stripes and checks keep their average.
Picture thumbnailOf(Picture picture) {
    constexpr uint32_t longestSide = 512;
    if (picture.size.width <= longestSide && picture.size.height <= longestSide)
        return picture;
    const uint32_t stepX = (picture.size.width + longestSide - 1) / longestSide;
    const uint32_t stepY = (picture.size.height + longestSide - 1) / longestSide;
    Picture small({picture.size.width / stepX, picture.size.height / stepY});
    uint32_t noise = 1;
    for (size_t y = 0; y < small.size.height; ++y) {
        for (size_t x = 0; x < small.size.width; ++x) {
            noise = noise * 1664525 + 1013904223;
            small.at(x, y) = picture.at(x * picture.size.width / small.size.width + (noise >> 24U) % stepX,
                                        y * picture.size.height / small.size.height + (noise >> 16U & 255U) % stepY);
        }
    }
    return small;
}

size_t texelAt(double coordinate, Wrap wrap, uint32_t size) {
    if (wrap == Wrap::repeat)
        coordinate = glm::fract(coordinate);
    else if (wrap == Wrap::mirror)
        coordinate = 1 - std::abs(2 * glm::fract(coordinate / 2) - 1);
    return coordinate > 0 ? static_cast<size_t>(std::min<double>(coordinate * size, size - 1)) : 0;
}

float opacity(const Material& material, float alpha) {
    // What cannot be seen still counts a little, so that it can colour a box of its own.
    constexpr float least = 1e-3F;
    if (material.alphaMode == AlphaMode::mask)
        return alpha < material.alphaCutoff ? least : 1;
    return material.alphaMode == AlphaMode::blend ? std::clamp(alpha, least, 1.0F) : 1;
}

} // namespace

Painter::Painter(const Scene& scene, std::span<const Part* const> parts, const ImageDecoder& decode, Notes& notes)
    : scene_(scene), thumbnails_(scene.images.size()) {
    for (size_t byte = 0; byte < linearFromByte_.size(); ++byte)
        linearFromByte_[byte] = linearFromSrgb(byte / 255.0);

    std::set<ImageId> used;
    for (const Part* part : parts) {
        const MaterialId material = part->primitive->material;
        const auto [entry, added] = textures_.try_emplace(material);
        if (!added || !material)
            continue;
        Textures& textures = entry->second;
        const TextureSlot color =
            scene.materials[material].specularGlossiness ? TextureSlot::diffuse : TextureSlot::baseColor;
        for (const ImageUse& use : imageUsesOf(scene, material)) {
            if (use.slot == color)
                textures.color = use;
            else if (use.slot == TextureSlot::metallicRoughness)
                textures.metallicRoughness = use;
            else if (use.slot == TextureSlot::emissive)
                textures.emissive = use;
            else
                continue;
            if (decode && use.image)
                used.insert(use.image);
        }
    }
    const std::vector images(used.begin(), used.end());
    std::vector<std::string> failures(images.size());
    parallelFor(images.size(), 1, [&](size_t index) {
        try {
            const Picture picture = decode(bytesOf(scene, images[index]));
            if (!picture.damage.empty())
                failures[index] = fmt::format("image {} is damaged: {}", images[index].index, picture.damage);
            thumbnails_[images[index].index] = thumbnailOf(picture);
        } catch (const Error& error) {
            failures[index] = fmt::format("box colours leave out image {}: {}", images[index].index, error.what());
        }
    });
    for (const std::string& failure : failures)
        if (!failure.empty())
            notes.add(Code::leftOut, "{}", failure);
}

bool Painter::varies(const Primitive& primitive) const {
    const Textures& textures = textures_.at(primitive.material);
    return findAttribute(primitive.attributes, "COLOR_0") || textures.color.texture ||
           textures.metallicRoughness.texture || textures.emissive.texture;
}

std::vector<Vec4f> Painter::readTexture(const ImageUse& use, const Part& part, std::span<const Site> at) const {
    std::vector<Vec4f> values(at.size(), Vec4f(1));
    if (!use.image || thumbnails_[use.image.index].pixels.empty())
        return values;
    const Picture& picture = thumbnails_[use.image.index];
    const AccessorId set = findAttribute(part.primitive->attributes, fmt::format("TEXCOORD_{}", use.texCoord));
    const Array<Vec2f>& texCoords = texCoords_.get(set, [&] { return set ? readVec2(scene_, set) : Array<Vec2f>(); });

    for (size_t site = 0; site < at.size(); ++site) {
        const Vec2 own = texCoords.size() < part.shape->positions.size() ? Vec2f(0) : at[site].blend(texCoords);
        const Vec2 uv = use.transform[2] + use.transform[0] * own.x + use.transform[1] * own.y;
        const Pixel& pixel = picture.at(texelAt(uv.x, use.sampler.wrapS, picture.size.width),
                                        texelAt(uv.y, use.sampler.wrapT, picture.size.height));
        values[site] = Vec4f(pixel) / 255.0F;
        for (int channel = 0; use.colorSpace == ColorSpace::srgb && channel < 3; ++channel)
            values[site][channel] = linearFromByte_[pixel[channel]];
    }
    return values;
}

std::vector<Vec4f> Painter::readColors(const Part& part, std::span<const Site> sites) const {
    std::vector<Vec4f> values = readTexture(textures_.at(part.primitive->material).color, part, sites);
    if (const AccessorId set = findAttribute(part.primitive->attributes, "COLOR_0")) {
        const Array<Vec4f>& colors = colors_.get(set, [&] { return readVec4(scene_, set); });
        if (colors.size() < part.shape->positions.size())
            throw Error(At("/accessors/{}", set.index), "its count differs from that of the positions");
        for (size_t site = 0; site < sites.size(); ++site)
            for (int channel = 0; channel < 4; ++channel)
                values[site][channel] *= std::fmin(std::fmax(sites[site].blend(colors)[channel], 0), 1);
    }
    return values;
}

Look Painter::averageLook(const Part& part, std::span<const Site> sites) const {
    const Material& material = part.primitive->material ? scene_.materials[part.primitive->material] : defaultMaterial_;
    const std::optional<SpecularGlossiness>& glossy = material.specularGlossiness;
    const std::vector<Vec4f> colors = readColors(part, sites);
    const Textures& textures = textures_.at(part.primitive->material);
    const std::vector<Vec4f> finishes = readTexture(textures.metallicRoughness, part, sites);
    const std::vector<Vec4f> glows = readTexture(textures.emissive, part, sites);

    Look sum;
    for (size_t site = 0; site < sites.size(); ++site) {
        const Vec4f color = Vec4f(glossy ? glossy->diffuse : material.baseColor) * colors[site];
        const Look look{.color = color,
                        .emissive = material.emissive * material.emissiveStrength * Vec3(glows[site]),
                        .metallic = static_cast<float>(glossy ? 0 : material.metallic * finishes[site].z),
                        .roughness =
                            static_cast<float>(glossy ? 1 - glossy->glossiness : material.roughness * finishes[site].y),
                        .unlit = material.unlit ? 1.0F : 0.0F,
                        .weight = 1};
        sum.add(look, opacity(material, color.w) / sites.size());
    }
    return sum;
}

} // namespace scene::boxlod
