#include "libscene/render/shading.h"

#include "libscene/render/finish.h"

namespace scene::render {
namespace {

/// Up to this roughness, thin glass shows exactly what is behind it, other glass too.
constexpr float clearRoughness = 0.08F;

/// `blur` is a share of the picture's size. Where it is `wide`, four overlapping lookups hide the blocks of a coarse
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

bool bendsLight(const Look& look) {
    return isGlass(*look.material) && any((look.factors.thickness > 0) | (look.factors.roughness > clearRoughness));
}

inline Lanes3 Shading::radiance(const Spots& spots, const Reflection& reflection) const {
    const Float4 open = occlusion != nullptr ? occlusion->openness(Receivers(spots)) : splat(1);
    Lanes3 light = reflection.ofSurroundings(surroundings, open) + reflection.emitted();
    for (const Lamp& lamp : lamps) {
        const Beams beams = lamp.beamsAt(spots.position);
        if (!any(largest(beams.lux) > 0))
            continue;
        const Lanes3 reflected = reflection.ofLight(beams.towardsLamp) * beams.lux;
        const bool mayBeShadowed = options.shadows && occlusion != nullptr;
        light = light + (mayBeShadowed ? reflected * occlusion->lit(spots, lamp, largest(reflected) > 0) : reflected);
    }
    return light;
}

inline Lanes3 Shading::displayed(const Lanes3& radiance, const Lanes3& transmitted) const {
    constexpr float brightest = 1e9F;
    const Lanes3 exposed = radiance * splat(static_cast<float>(options.exposure.value_or(1)));
    if (options.toneMap == ToneMap::none)
        return atMost(exposed, 1);
    // What shows through glass has lost the toe already, so the reflection on the glass must not lose it again.
    return neutralToneMap(atMost(exposed, brightest) + transmitted * splat(neutralToe));
}

Shade Shading::throughGlass(const Spots& spots, const Finish& finish, const Lanes3& transmitted) const {
    const Int4 clear = (finish.thickness <= 0) & (finish.roughness <= clearRoughness);
    if (backdrop == nullptr || all(clear))
        return {{}, {transmitted}};
    const Material& material = *spots.draw.look().material;
    const Float4 depth = finish.thickness * std::cbrt(std::abs(glm::determinant(spots.draw.linear)));
    // An index of 0 stands for an infinite one.
    const float ratio = material.ior > 0 ? static_cast<float>(1 / std::max(material.ior, 1.0)) : 0;
    const Lanes3 exit = spots.position + refracted(spots.towardsEye, finish.normal, ratio) * depth;

    const Vec2f size(projection.size().width, projection.size().height);
    const Lanes2 perPixel = splat(1.0F / size);
    const Float4 blur = finish.roughness * finish.roughness * (0.25F * saturate(3 * (1 - ratio)) * size.y);
    const Lanes3 behind = blurredSample(*backdrop, projection.pixelOf(exit) * perPixel, perPixel * blur, blur > 4);
    return {select(clear, {}, transmitted * survivingLight(material, depth) * behind),
            {select(clear, transmitted, {})}};
}

Shade Shading::shade(const Spots& spots) const {
    const Finish finish = finishAt(spots);
    const Material& material = *spots.draw.look().material;
    Shade shade;
    if (material.unlit) {
        shade.color = finish.color.xyz;
    } else if (!spots.takesLight()) {
        shade.color = atMost(finish.color.xyz + finish.emissive, 1);
    } else {
        const Reflection reflection(finish, spots.towardsEye);
        if (isGlass(material))
            shade = throughGlass(spots, finish, reflection.transmitted());
        shade.color = shade.color + displayed(radiance(spots, reflection), reflection.transmitted());
    }
    if (material.alphaMode != AlphaMode::blend)
        return shade;
    const Float4 alpha = saturate(finish.color.w);
    return {shade.color * alpha, mix(splat(Vec4f(1)), shade.passes, alpha)};
}

Shade wireframeShade(const Spots& spots, float lineWidth) {
    const Float4 ink = splat(0.01F);
    if (spots.draw.shape->topology != Topology::triangles)
        return {grey(ink)};
    // A corner's share, over its change for each pixel, is the distance to the opposite edge.
    const auto distance = [](Float4 share, const Lanes2& change) { return share / sqrt4(dot(change, change)); };
    const Lanes2 second{spots.across.x, spots.down.x};
    const Lanes2 third{spots.across.y, spots.down.y};
    const Float4 toEdge = min4(min4(distance(spots.shares.x, second), distance(spots.shares.y, third)),
                               distance(1 - spots.shares.x - spots.shares.y, second + third));
    const Float4 paper = 0.55F + 0.4F * saturate(dot(spots.flatNormal(), spots.towardsEye));
    return {grey(mix(ink, paper, saturate(toEdge + (0.5F - lineWidth / 2))))};
}

} // namespace scene::render
