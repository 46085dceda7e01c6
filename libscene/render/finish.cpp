#include "libscene/render/finish.h"

namespace scene::render {
namespace {

Vec3f bentNormal(const Spot& spot, const Footprint& footprint, const Vec4f& texel, float scale) {
    const Tangents tangents = spot.facet->tangentsAt(spot, footprint);
    const Vec3f bend = Vec3f(texel) * 2.0F - 1.0F;
    return unitOr((tangents.right * bend.x + tangents.up * bend.y) * scale + spot.normal * bend.z, spot.normal);
}

void apply(const Map& map, const Footprint& footprint, const Spot& spot, Finish& finish) {
    const Vec4f texel = map.sample(footprint);
    switch (map.slot) {
        case Slot::color: finish.color *= texel; break;
        case Slot::occlusion: finish.occlusion = 1 + map.amount * (texel.r - 1); break;
        case Slot::occlusionRoughnessMetallic: finish.occlusion = 1 + map.amount * (texel.r - 1); [[fallthrough]];
        case Slot::metallicRoughness:
            finish.roughness *= texel.g;
            finish.metallic *= texel.b;
            break;
        case Slot::normal: finish.normal = bentNormal(spot, footprint, texel, map.amount); break;
        case Slot::emissive: finish.emissive *= Vec3f(texel); break;
        case Slot::specular: finish.specular *= texel.a; break;
        case Slot::specularGlossiness: finish.roughness = 1 - (1 - finish.roughness) * texel.a; [[fallthrough]];
        case Slot::specularColor: finish.reflectance *= Vec3f(texel); break;
        case Slot::clearcoat: finish.clearcoat *= texel.r; break;
        case Slot::clearcoatRoughness: finish.clearcoatRoughness *= texel.g; break;
        case Slot::clearcoatNormal: finish.clearcoatNormal = bentNormal(spot, footprint, texel, map.amount); break;
        case Slot::sheenColor: finish.sheenColor *= Vec3f(texel); break;
        case Slot::sheenRoughness: finish.sheenRoughness *= texel.a; break;
        case Slot::transmission: finish.transmission *= texel.r; break;
        case Slot::thickness: finish.thickness *= texel.g; break;
    }
}

} // namespace

Finish finishAt(const Spot& spot) {
    const Paint& paint = *spot.facet->draw().paint;
    Finish finish = paint.look->factors;
    finish.normal = finish.clearcoatNormal = spot.normal;
    if (!paint.colors.empty())
        finish.color *= spot.blend(paint.colors);
    for (size_t index = 0; index < paint.texCoords.size(); ++index) {
        const Map& map = paint.look->maps[index];
        apply(map, map.transformed(spot.footprint(paint.texCoords[index])), spot, finish);
    }
    finish.reflectance = glm::min(finish.reflectance, Vec3f(1));
    return finish;
}

float alphaAt(const Paint& paint, const Place& place) {
    const Look& look = *paint.look;
    if (look.material->alphaMode == AlphaMode::opaque)
        return 1;
    float alpha = look.factors.color.a;
    if (!paint.colors.empty())
        alpha *= place.blend(paint.colors).a;
    if (!look.maps.empty() && look.maps[0].slot == Slot::color)
        alpha *= look.maps[0].sample(look.maps[0].transformed(place.footprint(paint.texCoords[0]))).a;
    if (look.material->alphaMode == AlphaMode::blend)
        return saturate(alpha);
    // Filtering may leave a solid texel a rounding error short of 1.
    return alpha + 1e-6 >= look.material->alphaCutoff ? 1 : 0;
}

} // namespace scene::render
