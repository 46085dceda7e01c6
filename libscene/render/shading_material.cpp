#include "libscene/render/shading_material.h"

#include <algorithm>

namespace scene::render {
namespace {

MaterialInputs factorsOf(const Material& material) {
    const auto factor = [](double value) { return saturate(splat(static_cast<float>(value))); };
    const double headOn = (material.ior - 1) / (material.ior + 1);
    // The older model is a dielectric that may reflect any colour.
    const auto& older = material.specularGlossiness;
    return {.color = splat(Vec4f(older ? older->diffuse : material.baseColor)),
            .metallic = factor(older ? 0 : material.metallic),
            .roughness = factor(older ? 1 - older->glossiness : material.roughness),
            .occlusion = splat(1),
            .emissive = splat(Vec3f(material.emissive * material.emissiveStrength)),
            .reflectance = splat(Vec3f(older ? older->specular : material.specularColor * (headOn * headOn))),
            .specular = factor(material.specular),
            .clearcoat = factor(material.clearcoat),
            .clearcoatRoughness = factor(material.clearcoatRoughness),
            .sheenColor = splat(Vec3f(material.sheenColor)),
            .sheenRoughness = factor(material.sheenRoughness),
            .transmission = factor(material.transmission),
            .thickness = splat(static_cast<float>(material.thickness))};
}

/// Whether a texture can change how the material looks. One that multiplies a zero is never decoded.
bool counts(const Material& material, TextureSlot slot) {
    using enum TextureSlot;
    if (material.unlit && slot != baseColor && slot != diffuse)
        return false;
    switch (slot) {
        case baseColor:
        case metallicRoughness: return !material.specularGlossiness;
        case emissive: return material.emissive != Vec3(0);
        case clearcoat:
        case clearcoatRoughness:
        case clearcoatNormal: return material.clearcoat > 0;
        case sheenColor:
        case sheenRoughness: return material.sheenColor != Vec3(0);
        case transmission: return material.transmission > 0;
        case thickness: return material.transmission > 0 && material.thickness > 0;
        case anisotropy:
        case unknown: return false;
        default: return true;
    }
}

TextureMap mapOf(const ImageUse& use, const std::optional<Mipmap>* image) {
    return {.slot = use.slot,
            .image = image,
            .filtering = {use.sampler.magFilter, use.sampler.minFilter, use.sampler.wrapS, use.sampler.wrapT},
            .texCoord = use.texCoord,
            .transform = glm::mat3x2(use.transform),
            .amount = static_cast<float>(use.amount)};
}

bool sameLookup(const TextureMap& a, const TextureMap& b) {
    return a.image == b.image && a.filtering == b.filtering && a.texCoord == b.texCoord && a.transform == b.transform;
}

} // namespace

ShadingMaterial prepareMaterial(const Material& material, std::vector<ImageUse> uses, const TextureSource& textures) {
    ShadingMaterial prepared{&material, factorsOf(material)};
    // The older model's two textures stand in for the first two.
    std::stable_partition(uses.begin(), uses.end(),
                          [](const ImageUse& use) { return use.slot >= TextureSlot::diffuse; });
    for (const ImageUse& use : uses) {
        const std::optional<Mipmap>* image = counts(material, use.slot) ? textures(use) : nullptr;
        if (image == nullptr)
            continue;
        TextureMap map = mapOf(use, image);
        const auto sharesLookup = [&](const TextureMap& other) {
            return other.slot == TextureSlot::metallicRoughness && sameLookup(map, other);
        };
        map.packed = use.slot == TextureSlot::occlusion && std::erase_if(prepared.maps, sharesLookup) > 0;
        prepared.maps.push_back(map);
    }
    return prepared;
}

bool drawsExtension(std::string_view name) {
    constexpr std::array<std::string_view, 10> drawn{"KHR_materials_clearcoat", "KHR_materials_emissive_strength",
                                                     "KHR_materials_ior",       "KHR_materials_pbrSpecularGlossiness",
                                                     "KHR_materials_sheen",     "KHR_materials_specular",
                                                     "KHR_materials_unlit",     "KHR_materials_transmission",
                                                     "KHR_materials_volume",    "KHR_xmp_json_ld"};
    return std::find(drawn.begin(), drawn.end(), name) != drawn.end();
}

} // namespace scene::render
