#include "libscene/query/image_uses.h"

#include "libscene/base/text.h"

#include <algorithm>
#include <cmath>

namespace scene {
namespace {

/// Some files put a WebP or a KTX2 where a PNG or a JPEG belongs. The bytes would tell, but may be missing.
bool claimsOtherFormat(const Image& image) {
    const std::string kind = image.mimeType.empty() ? toLower(image.data.uri) : image.mimeType;
    return kind.ends_with("ktx2") || kind.ends_with("webp");
}

glm::dmat3x2 transformOf(const TextureUse& use) {
    const double cosine = std::cos(use.rotation);
    const double sine = std::sin(use.rotation);
    return {Vec2(cosine, -sine) * use.scale.x, Vec2(sine, cosine) * use.scale.y, use.offset};
}

} // namespace

std::vector<ImageId> imagesOf(const Texture& texture) {
    std::vector images{texture.image, texture.webp, texture.ktx2};
    std::erase(images, ImageId());
    return images;
}

ImageId imageOf(const Scene& scene, TextureId texture, ImageSupport support) {
    const Texture& row = scene.textures[texture];
    if (support == ImageSupport::pngAndJpeg)
        return row.image && !claimsOtherFormat(scene.images[row.image]) ? row.image : ImageId();
    return row.webp ? row.webp : row.image ? row.image : row.ktx2;
}

std::vector<ImageUse> imageUsesOf(const Scene& scene, MaterialId material) {
    using enum TextureSlot;
    constexpr ColorSpace linear = ColorSpace::linear;
    constexpr ColorSpace srgb = ColorSpace::srgb;
    const Material& row = scene.materials[material];
    std::vector<ImageUse> uses;
    const auto add = [&](TextureSlot slot, const TextureUse& use, std::string_view channels, ColorSpace colorSpace) {
        if (!use)
            return;
        const SamplerId sampler = scene.textures[use.texture].sampler;
        uses.push_back({material, slot, channels, colorSpace, use.texture, imageOf(scene, use.texture),
                        sampler ? scene.samplers[sampler] : Sampler(), use.set(), transformOf(use), use.amount});
    };
    add(baseColor, row.baseColorTexture, "rgba", srgb);
    add(metallicRoughness, row.metallicRoughnessTexture, "gb", linear);
    add(normal, row.normalTexture, "rgb", linear);
    add(occlusion, row.occlusionTexture, "r", linear);
    add(emissive, row.emissiveTexture, "rgb", srgb);
    add(specular, row.specularTexture, "a", linear);
    add(specularColor, row.specularColorTexture, "rgb", srgb);
    add(clearcoat, row.clearcoatTexture, "r", linear);
    add(clearcoatRoughness, row.clearcoatRoughnessTexture, "g", linear);
    add(clearcoatNormal, row.clearcoatNormalTexture, "rgb", linear);
    add(sheenColor, row.sheenColorTexture, "rgb", srgb);
    add(sheenRoughness, row.sheenRoughnessTexture, "a", linear);
    add(transmission, row.transmissionTexture, "r", linear);
    add(thickness, row.thicknessTexture, "g", linear);
    add(anisotropy, row.anisotropyTexture, "rgb", linear);
    if (row.specularGlossiness) {
        add(diffuse, row.specularGlossiness->diffuseTexture, "rgba", srgb);
        add(specularGlossiness, row.specularGlossiness->specularGlossinessTexture, "rgba", srgb);
    }
    // The source names a texture once for each slot, so what the slots above leave over is in carried extensions.
    std::vector<TextureId> carried = row.sourceTextures;
    for (const ImageUse& use : uses)
        if (const auto found = std::find(carried.begin(), carried.end(), use.texture); found != carried.end())
            carried.erase(found);
    for (const TextureId texture : carried)
        add(unknown, {texture}, "rgba", ColorSpace::unknown);
    return uses;
}

} // namespace scene
