#include "libscene/render/finish.h"

namespace scene::render {
namespace {

Lanes3 bentNormal(const Spots& spots, const Footprint& footprint, const Lanes3& texel, float scale) {
    const Tangents tangents = spots.tangents(footprint);
    const Lanes3 bend = texel + texel + splat(-1);
    return unitOr(tangents.right * (bend.x * scale) + tangents.up * (bend.y * scale) + spots.normal * bend.z,
                  spots.normal);
}

void apply(const Map& map, const Footprint& footprint, const Spots& spots, Finish& finish) {
    const Lanes4 texel = map.sample(footprint);
    const Lanes3& rgb = texel.xyz;
    using enum TextureSlot;
    switch (map.slot) {
        case baseColor:
        case diffuse: finish.color = finish.color * texel; break;
        case occlusion:
            finish.occlusion = 1 + map.amount * (rgb.x - 1);
            if (!map.packed)
                break;
            [[fallthrough]];
        case metallicRoughness:
            finish.roughness *= rgb.y;
            finish.metallic *= rgb.z;
            break;
        case normal: finish.normal = bentNormal(spots, footprint, rgb, map.amount); break;
        case emissive: finish.emissive = finish.emissive * rgb; break;
        case specular: finish.specular *= texel.w; break;
        case specularGlossiness: finish.roughness = 1 - (1 - finish.roughness) * texel.w; [[fallthrough]];
        case specularColor: finish.reflectance = finish.reflectance * rgb; break;
        case clearcoat: finish.clearcoat *= rgb.x; break;
        case clearcoatRoughness: finish.clearcoatRoughness *= rgb.y; break;
        case clearcoatNormal: finish.clearcoatNormal = bentNormal(spots, footprint, rgb, map.amount); break;
        case sheenColor: finish.sheenColor = finish.sheenColor * rgb; break;
        case sheenRoughness: finish.sheenRoughness *= texel.w; break;
        case transmission: finish.transmission *= rgb.x; break;
        case thickness: finish.thickness *= rgb.y; break;
        case anisotropy:
        case unknown: break;
    }
}

} // namespace

Finish finishAt(const Spots& spots) {
    const Paint& paint = *spots.draw.paint;
    Finish finish = paint.look->factors;
    finish.normal = finish.clearcoatNormal = spots.normal;
    if (!paint.colors.empty())
        finish.color = finish.color * spots.blend(paint.colors);
    Footprint plain;
    for (size_t index = 0; index < paint.texCoords.size(); ++index) {
        if (index == 0 || paint.texCoords[index].data() != paint.texCoords[index - 1].data())
            plain = spots.footprint(paint.texCoords[index]);
        const Map& map = paint.look->maps[index];
        apply(map, map.transformed(plain), spots, finish);
    }
    finish.reflectance = atMost(finish.reflectance, 1);
    return finish;
}

Float4 alphaAt(const Paint& paint, const Places& places) {
    const Material& material = *paint.look->material;
    if (material.alphaMode == AlphaMode::opaque)
        return splat(1);
    Float4 alpha = paint.look->factors.color.w;
    if (!paint.colors.empty())
        alpha *= places.blend(paint.colors).w;
    if (const std::vector<Map>& maps = paint.look->maps; paint.look->hasColorMap())
        alpha *= maps[0].sample(maps[0].transformed(places.footprint(paint.texCoords[0]))).w;
    if (material.alphaMode == AlphaMode::blend)
        return saturate(alpha);
    // Filtering may leave a solid texel a rounding error short of 1.
    return alpha + 1e-6F >= static_cast<float>(material.alphaCutoff) ? splat(1) : splat(0);
}

} // namespace scene::render
