#include "libscene/render/look.h"

#include <algorithm>

namespace scene::render {
namespace {

Finish factorsOf(const Material& material) {
    const auto share = [](double value) { return saturate(splat(static_cast<float>(value))); };
    const double headOn = (material.ior - 1) / (material.ior + 1);
    // The older model is a dielectric that may reflect any colour.
    const auto& older = material.specularGlossiness;
    return {.color = splat(Vec4f(older ? older->diffuse : material.baseColor)),
            .metallic = share(older ? 0 : material.metallic),
            .roughness = share(older ? 1 - older->glossiness : material.roughness),
            .occlusion = splat(1),
            .emissive = splat(Vec3f(material.emissive * material.emissiveStrength)),
            .reflectance = splat(Vec3f(older ? older->specular : material.specularColor * (headOn * headOn))),
            .specular = share(material.specular),
            .clearcoat = share(material.clearcoat),
            .clearcoatRoughness = share(material.clearcoatRoughness),
            .sheenColor = splat(Vec3f(material.sheenColor)),
            .sheenRoughness = share(material.sheenRoughness),
            .transmission = share(material.transmission),
            .thickness = splat(static_cast<float>(material.thickness))};
}

/// The textures that can change how the material looks. One that multiplies a zero is never decoded.
std::vector<std::pair<Slot, const TextureUse*>> texturesThatCount(const Material& material) {
    std::vector<std::pair<Slot, const TextureUse*>> uses;
    const auto add = [&](Slot slot, const TextureUse& use, bool counts = true) {
        if (use && counts && (slot == Slot::color || !material.unlit))
            uses.emplace_back(slot, &use);
    };
    if (const auto& older = material.specularGlossiness) {
        add(Slot::color, older->diffuseTexture);
        add(Slot::specularGlossiness, older->specularGlossinessTexture);
    } else {
        add(Slot::color, material.baseColorTexture);
        add(Slot::metallicRoughness, material.metallicRoughnessTexture);
    }
    add(Slot::occlusion, material.occlusionTexture);
    add(Slot::normal, material.normalTexture);
    add(Slot::emissive, material.emissiveTexture, material.emissive != Vec3(0));
    add(Slot::specular, material.specularTexture);
    add(Slot::specularColor, material.specularColorTexture);
    add(Slot::clearcoat, material.clearcoatTexture, material.clearcoat > 0);
    add(Slot::clearcoatRoughness, material.clearcoatRoughnessTexture, material.clearcoat > 0);
    add(Slot::clearcoatNormal, material.clearcoatNormalTexture, material.clearcoat > 0);
    add(Slot::sheenColor, material.sheenColorTexture, material.sheenColor != Vec3(0));
    add(Slot::sheenRoughness, material.sheenRoughnessTexture, material.sheenColor != Vec3(0));
    add(Slot::transmission, material.transmissionTexture, material.transmission > 0);
    add(Slot::thickness, material.thicknessTexture, material.transmission > 0 && material.thickness > 0);
    return uses;
}

Encoding encodingOf(Slot slot) {
    const bool color = slot == Slot::color || slot == Slot::emissive || slot == Slot::specularColor ||
                       slot == Slot::specularGlossiness || slot == Slot::sheenColor;
    return color ? Encoding::srgb : Encoding::plain;
}

Map placed(Map map, Slot slot, const TextureUse& use) {
    const double cosine = std::cos(use.rotation);
    const double sine = std::sin(use.rotation);
    map.slot = slot;
    map.texCoord = use.transformTexCoord.value_or(use.texCoord);
    map.turn = {Vec2f(Vec2(cosine, -sine) * use.scale.x), Vec2f(Vec2(sine, cosine) * use.scale.y)};
    map.offset = use.offset;
    map.amount = static_cast<float>(use.amount);
    return map;
}

bool sameLookup(const Map& a, const Map& b) {
    return a.image == b.image && a.filtering == b.filtering && a.texCoord == b.texCoord && a.turn == b.turn &&
           a.offset == b.offset;
}

} // namespace

Look lookOf(const Material& material, const TextureSource& textures) {
    Look look{&material, factorsOf(material)};
    for (const auto& [slot, use] : texturesThatCount(material)) {
        const std::optional<Map> texture = textures(use->texture, encodingOf(slot));
        if (!texture)
            continue;
        Map map = placed(*texture, slot, *use);
        if (slot == Slot::occlusion && !look.maps.empty() && look.maps.back().slot == Slot::metallicRoughness &&
            sameLookup(map, look.maps.back())) {
            map.slot = Slot::occlusionRoughnessMetallic;
            look.maps.pop_back();
        }
        look.maps.push_back(map);
    }
    return look;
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
