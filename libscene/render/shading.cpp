#include "libscene/render/shading.h"

#include "libscene/render/material_inputs.h"

namespace scene::render {
namespace {

/// Up to this roughness, thin glass shows exactly what is behind it, other glass too.
constexpr float clearRoughness = 0.08F;

/// `blur` is a fraction of the picture's size. Where it is `wide`, four overlapping lookups hide the blocks of a coarse
/// level.
Lanes3 blurredSample(const Mipmap& picture, const Lanes2& at, const Lanes2& blur, Int4 wide) {
    const auto sample = [&](float x, float y) {
        const Lanes2 offset = select(wide, blur * splat(Vec2f(x, y) / 6.0F), {});
        return picture
            .sample({at + offset, {blur.x, Float4{}}, {Float4{}, blur.y}},
                    {.wrapS = Wrap::mirror, .wrapT = Wrap::mirror})
            .xyz;
    };
    if (!any(wide))
        return sample(0, 0);
    return ((sample(1, 3) + sample(3, -1)) + (sample(-1, -3) + sample(-3, 1))) * splat(0.25F);
}

/// Beer's law, over `depth` metres.
Lanes3 survivingLight(const Material& material, Float4 depth) {
    if (!(material.attenuationDistance < infinity))
        return grey(splat(1));
    const Float4 lengths = depth / static_cast<float>(material.attenuationDistance);
    const auto channel = [&](double color) {
        return eachLane([&](size_t lane) { return std::pow(static_cast<float>(color), lengths[lane]); });
    };
    return {channel(material.attenuationColor.r), channel(material.attenuationColor.g),
            channel(material.attenuationColor.b)};
}

/// Snell's law, into the denser side: `ratio` is at most 1.
Lanes3 refracted(const Lanes3& towardsEye, const Lanes3& normal, float ratio) {
    const Float4 cosine = dot(normal, towardsEye);
    const Float4 inside = sqrt4(saturate(1 - ratio * ratio * (1 - cosine * cosine)));
    return normal * (ratio * cosine - inside) - towardsEye * splat(ratio);
}

} // namespace

bool refracts(const ShadingMaterial& material) {
    return isGlass(*material.source) &&
           any((material.factors.thickness > 0) | (material.factors.roughness > clearRoughness));
}

inline Lanes3 Shading::radiance(const Fragments& fragments, const Bsdf& bsdf) const {
    const Float4 open = occlusion != nullptr ? occlusion->openness(Receivers(fragments)) : splat(1);
    Lanes3 sum = bsdf.ofEnvironment(environment, open) + bsdf.emitted();
    for (const PunctualLight& light : lights) {
        const IncidentLight incident = light.incidentAt(fragments.position);
        if (!any(largest(incident.lux) > 0))
            continue;
        const Lanes3 reflected = bsdf.ofLight(incident.towardsLight) * incident.lux;
        const bool mayBeShadowed = options.shadows && occlusion != nullptr;
        sum = sum + (mayBeShadowed ? reflected * occlusion->lit(fragments, light, largest(reflected) > 0) : reflected);
    }
    return sum;
}

inline Lanes3 Shading::displayed(const Lanes3& radiance, const Lanes3& transmitted) const {
    constexpr float brightest = 1e9F;
    const Lanes3 exposed = radiance * splat(static_cast<float>(options.exposure.value_or(1)));
    if (options.toneMap == ToneMap::none)
        return atMost(exposed, 1);
    // What shows through glass has lost the toe already, so the reflection on the glass must not lose it again.
    return neutralToneMap(atMost(exposed, brightest) + transmitted * splat(neutralToe));
}

ShadedColor Shading::throughGlass(const Fragments& fragments, const MaterialInputs& inputs,
                                  const Lanes3& transmitted) const {
    const Int4 clear = (inputs.thickness <= 0) & (inputs.roughness <= clearRoughness);
    if (backdrop == nullptr || all(clear))
        return {{}, {transmitted}};
    const Material& material = *fragments.draw.material().source;
    const Float4 depth = inputs.thickness * std::cbrt(std::abs(glm::determinant(fragments.draw.linear)));
    // An index of 0 stands for an infinite one.
    const float ratio = material.ior > 0 ? static_cast<float>(1 / std::max(material.ior, 1.0)) : 0;
    const Lanes3 exit = fragments.position + refracted(fragments.towardsEye, inputs.normal, ratio) * depth;

    const Vec2f size(projection.size().width, projection.size().height);
    const Lanes2 perPixel = splat(1.0F / size);
    const Float4 blur = inputs.roughness * inputs.roughness * (0.25F * saturate(3 * (1 - ratio)) * size.y);
    const Lanes3 behind = blurredSample(*backdrop, projection.pixelOf(exit) * perPixel, perPixel * blur, blur > 4);
    return {select(clear, {}, transmitted * survivingLight(material, depth) * behind),
            {select(clear, transmitted, {})}};
}

ShadedColor Shading::shade(const Fragments& fragments) const {
    const MaterialInputs inputs = evaluateMaterial(fragments);
    const Material& material = *fragments.draw.material().source;
    ShadedColor shade;
    if (material.unlit) {
        shade.color = inputs.color.xyz;
    } else if (!fragments.takesLight()) {
        shade.color = atMost(inputs.color.xyz + inputs.emissive, 1);
    } else {
        const Bsdf bsdf(inputs, fragments.towardsEye);
        if (isGlass(material))
            shade = throughGlass(fragments, inputs, bsdf.transmitted());
        shade.color = shade.color + displayed(radiance(fragments, bsdf), bsdf.transmitted());
    }
    if (material.alphaMode != AlphaMode::blend)
        return shade;
    const Float4 alpha = saturate(inputs.color.w);
    return {shade.color * alpha, mix(splat(Vec4f(1)), shade.transmittance, alpha)};
}

ShadedColor wireframeShade(const Fragments& fragments, float lineWidth) {
    const Float4 ink = splat(0.01F);
    if (fragments.draw.shape->topology != Topology::triangles)
        return {grey(ink)};
    // A barycentric, over the length of its screen-space gradient, is the distance to the opposite edge.
    const auto distance = [](Float4 value, const Lanes2& gradient) { return value / sqrt4(dot(gradient, gradient)); };
    const Lanes2 second{fragments.ddx.x, fragments.ddy.x};
    const Lanes2 third{fragments.ddx.y, fragments.ddy.y};
    const Float4 toEdge =
        min4(min4(distance(fragments.barycentrics.x, second), distance(fragments.barycentrics.y, third)),
             distance(1 - fragments.barycentrics.x - fragments.barycentrics.y, second + third));
    const Float4 paper = 0.55F + 0.4F * saturate(dot(fragments.flatNormal(), fragments.towardsEye));
    return {grey(mix(ink, paper, saturate(toEdge + (0.5F - lineWidth / 2))))};
}

} // namespace scene::render
