#include "libscene/ops/boxlod/material_sampler.h"

#include "libscene/base/parallel.h"
#include "libscene/picture/color.h"
#include "libscene/picture/resize.h"
#include "libscene/query/accessor.h"

#include <algorithm>
#include <set>

namespace scene::boxlod {
namespace {

constexpr uint32_t thumbnailSide = 512;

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

MaterialSampler::MaterialSampler(const Scene& scene, std::span<const Part* const> parts, const ImageDecoder& decode,
                                 Notes& notes)
    : scene_(scene), thumbnails_(scene.images.size()) {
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
            Picture picture = decode(bytesOf(scene, images[index]));
            if (!picture.damage.empty())
                failures[index] = fmt::format("image {} is damaged: {}", images[index].index, picture.damage);
            thumbnails_[images[index].index] = subsampled(std::move(picture), thumbnailSide);
        } catch (const Error& error) {
            failures[index] = fmt::format("box colours leave out image {}: {}", images[index].index, error.what());
        }
    });
    for (const std::string& failure : failures)
        if (!failure.empty())
            notes.add(Code::leftOut, "{}", failure);
}

bool MaterialSampler::varies(const Primitive& primitive) const {
    const Textures& textures = textures_.at(primitive.material);
    return findAttribute(primitive.attributes, "COLOR_0") || textures.color.texture ||
           textures.metallicRoughness.texture || textures.emissive.texture;
}

std::vector<Vec4f> MaterialSampler::readTexture(const ImageUse& use, const Part& part,
                                                std::span<const SurfacePoint> at) const {
    std::vector<Vec4f> values(at.size(), Vec4f(1));
    if (!use.image || thumbnails_[use.image.index].pixels.empty())
        return values;
    const Picture& picture = thumbnails_[use.image.index];
    const AccessorId set = findAttribute(part.primitive->attributes, fmt::format("TEXCOORD_{}", use.texCoord));
    const Array<Vec2f>& texCoords = texCoords_.get(set, [&] { return set ? readVec2(scene_, set) : Array<Vec2f>(); });

    const render::Srgb& srgb = render::Srgb::tables();
    for (size_t point = 0; point < at.size(); ++point) {
        const Vec2 own = texCoords.size() < part.shape->positions.size() ? Vec2f(0) : at[point].interpolate(texCoords);
        const Vec2 uv = use.transform[2] + use.transform[0] * own.x + use.transform[1] * own.y;
        const Pixel& pixel = picture.at(texelAt(uv.x, use.sampler.wrapS, picture.size.width),
                                        texelAt(uv.y, use.sampler.wrapT, picture.size.height));
        values[point] = Vec4f(pixel) / 255.0F;
        for (int channel = 0; use.colorSpace == ColorSpace::srgb && channel < 3; ++channel)
            values[point][channel] = srgb.linear(pixel[channel]);
    }
    return values;
}

std::vector<Vec4f> MaterialSampler::readColors(const Part& part, std::span<const SurfacePoint> points) const {
    std::vector<Vec4f> values = readTexture(textures_.at(part.primitive->material).color, part, points);
    if (const AccessorId set = findAttribute(part.primitive->attributes, "COLOR_0")) {
        const Array<Vec4f>& colors = colors_.get(set, [&] { return readVec4(scene_, set); });
        if (colors.size() < part.shape->positions.size())
            throw Error(At("/accessors/{}", set.index), "its count differs from that of the positions");
        for (size_t point = 0; point < points.size(); ++point)
            for (int channel = 0; channel < 4; ++channel)
                values[point][channel] *= std::fmin(std::fmax(points[point].interpolate(colors)[channel], 0), 1);
    }
    return values;
}

Appearance MaterialSampler::averageAppearance(const Part& part, std::span<const SurfacePoint> points) const {
    const Material& material = part.primitive->material ? scene_.materials[part.primitive->material] : defaultMaterial_;
    const std::optional<SpecularGlossiness>& glossy = material.specularGlossiness;
    const std::vector<Vec4f> colors = readColors(part, points);
    const Textures& textures = textures_.at(part.primitive->material);
    const std::vector<Vec4f> metallicRoughness = readTexture(textures.metallicRoughness, part, points);
    const std::vector<Vec4f> emissive = readTexture(textures.emissive, part, points);

    Appearance sum;
    for (size_t point = 0; point < points.size(); ++point) {
        const Vec4f color = Vec4f(glossy ? glossy->diffuse : material.baseColor) * colors[point];
        const Appearance appearance{
            .color = color,
            .emissive = material.emissive * material.emissiveStrength * Vec3(emissive[point]),
            .metallic = static_cast<float>(glossy ? 0 : material.metallic * metallicRoughness[point].z),
            .roughness =
                static_cast<float>(glossy ? 1 - glossy->glossiness : material.roughness * metallicRoughness[point].y),
            .unlit = material.unlit ? 1.0F : 0.0F,
            .weight = 1};
        sum.add(appearance, opacity(material, color.w) / points.size());
    }
    return sum;
}

} // namespace scene::boxlod
