#include "libscene/render/material_inputs.h"

namespace scene::render {
namespace {

Lanes3 mappedNormal(const Fragments& fragments, const Footprint& footprint, const Lanes3& texel, float scale) {
    const TangentFrame frame = fragments.tangentFrame(footprint);
    const Lanes3 bend = texel + texel + splat(-1);
    return unitOr(frame.tangent * (bend.x * scale) + frame.bitangent * (bend.y * scale) + fragments.normal * bend.z,
                  fragments.normal);
}

void apply(const TextureMap& map, const Footprint& footprint, const Fragments& fragments, MaterialInputs& inputs) {
    const Lanes4 texel = map.sample(footprint);
    const Lanes3& rgb = texel.xyz;
    using enum TextureSlot;
    switch (map.slot) {
        case baseColor:
        case diffuse: inputs.color = inputs.color * texel; break;
        case occlusion:
            inputs.occlusion = 1 + map.amount * (rgb.x - 1);
            if (!map.packed)
                break;
            [[fallthrough]];
        case metallicRoughness:
            inputs.roughness *= rgb.y;
            inputs.metallic *= rgb.z;
            break;
        case normal: inputs.normal = mappedNormal(fragments, footprint, rgb, map.amount); break;
        case emissive: inputs.emissive = inputs.emissive * rgb; break;
        case specular: inputs.specular *= texel.w; break;
        case specularGlossiness: inputs.roughness = 1 - (1 - inputs.roughness) * texel.w; [[fallthrough]];
        case specularColor: inputs.reflectance = inputs.reflectance * rgb; break;
        case clearcoat: inputs.clearcoat *= rgb.x; break;
        case clearcoatRoughness: inputs.clearcoatRoughness *= rgb.y; break;
        case clearcoatNormal: inputs.clearcoatNormal = mappedNormal(fragments, footprint, rgb, map.amount); break;
        case sheenColor: inputs.sheenColor = inputs.sheenColor * rgb; break;
        case sheenRoughness: inputs.sheenRoughness *= texel.w; break;
        case transmission: inputs.transmission *= rgb.x; break;
        case thickness: inputs.thickness *= rgb.y; break;
        case anisotropy:
        case unknown: break;
    }
}

} // namespace

MaterialInputs evaluateMaterial(const Fragments& fragments) {
    const MaterialBinding& binding = *fragments.draw.binding;
    MaterialInputs inputs = binding.material->factors;
    inputs.normal = inputs.clearcoatNormal = fragments.normal;
    if (!binding.colors.empty())
        inputs.color = inputs.color * fragments.interpolate(binding.colors);
    Footprint plain;
    for (size_t index = 0; index < binding.texCoords.size(); ++index) {
        if (index == 0 || binding.texCoords[index].data() != binding.texCoords[index - 1].data())
            plain = fragments.footprint(binding.texCoords[index]);
        const TextureMap& map = binding.material->maps[index];
        apply(map, map.transformed(plain), fragments, inputs);
    }
    inputs.reflectance = atMost(inputs.reflectance, 1);
    return inputs;
}

Float4 alphaAt(const MaterialBinding& binding, const Interpolator& points) {
    const Material& material = *binding.material->source;
    if (material.alphaMode == AlphaMode::opaque)
        return splat(1);
    Float4 alpha = binding.material->factors.color.w;
    if (!binding.colors.empty())
        alpha *= points.interpolate(binding.colors).w;
    if (const std::vector<TextureMap>& maps = binding.material->maps; binding.material->hasColorMap())
        alpha *= maps[0].sample(maps[0].transformed(points.footprint(binding.texCoords[0]))).w;
    if (material.alphaMode == AlphaMode::blend)
        return saturate(alpha);
    // Filtering may leave a solid texel a rounding error short of 1.
    return alpha + 1e-6F >= static_cast<float>(material.alphaCutoff) ? splat(1) : splat(0);
}

} // namespace scene::render
