#include "libscene/render/shading.h"

#include "libscene/render/finish.h"

namespace scene::render {
namespace {

/// Up to this roughness, thin glass shows exactly what is behind it, other glass too.
constexpr float clearRoughness = 0.08F;

/// Four overlapping lookups, which hide the blocks of a coarse level. `blur` is a share of the picture's size.
Vec3f blurredSample(const Mipmap& picture, const Vec2f& at, const Vec2f& blur) {
    const Filtering filtering{.wrapS = Wrap::mirror, .wrapT = Wrap::mirror};
    Vec4f sum(0);
    for (const Vec2f& offset : {Vec2f(1, 3), Vec2f(3, -1), Vec2f(-1, -3), Vec2f(-3, 1)})
        sum += picture.sample({at + offset * blur / 6.0F, {blur.x, 0}, {0, blur.y}}, filtering);
    return sum / 4.0F;
}

} // namespace

bool bendsLight(const Look& look) {
    return look.factors.transmission > 0 && (look.factors.thickness > 0 || look.factors.roughness > clearRoughness);
}

Vec3f Shading::radiance(const Spot& spot, const Reflection& reflection) const {
    const Receiver receiver = occlusion != nullptr ? receiverAt(spot) : Receiver();
    const float open = occlusion != nullptr ? occlusion->openness(receiver) : 1;
    Vec3f light = reflection.ofSurroundings(surroundings, open) + reflection.emitted();
    for (const Lamp& lamp : lamps) {
        const Beam beam = lamp.beamAt(spot.position);
        if (largest(beam.lux) <= 0)
            continue;
        const Vec3f reflected = reflection.ofLight(beam.towardsLamp) * beam.lux;
        if (largest(reflected) > 0 && !(options.shadows && occlusion != nullptr && occlusion->shadows(receiver, beam)))
            light += reflected;
    }
    return light;
}

Vec3f Shading::displayed(const Vec3f& radiance, const Vec3f& transmitted) const {
    constexpr float brightest = 1e9F;
    const Vec3f exposed = glm::min(radiance * static_cast<float>(options.exposure.value_or(1)), Vec3f(brightest));
    if (options.toneMap == ToneMap::none)
        return glm::clamp(exposed, 0.0F, 1.0F);
    // What shows through glass has lost the toe already, so the reflection on the glass must not lose it again.
    return neutralToneMap(exposed + transmitted * neutralToe);
}

Shade Shading::throughGlass(const Spot& spot, const Finish& finish, Vec3f transmitted) const {
    if (backdrop == nullptr || (finish.thickness <= 0 && finish.roughness <= clearRoughness))
        return {Vec3f(0), {transmitted, 0}};
    const Draw& draw = spot.facet->draw();
    const Material& material = *draw.look().material;
    const float depth = finish.thickness * std::cbrt(std::abs(glm::determinant(draw.linear)));
    if (depth > 0 && material.attenuationDistance < infinity)
        for (int channel = 0; channel < 3; ++channel)
            transmitted[channel] *=
                static_cast<float>(std::pow(material.attenuationColor[channel], depth / material.attenuationDistance));

    // An index of 0 stands for an infinite one.
    const float ratio = material.ior > 0 ? static_cast<float>(1 / std::max(material.ior, 1.0)) : 0;
    const Vec3f exit = spot.position + glm::refract(-spot.towardsEye, finish.normal, ratio) * depth;
    const Vec2f size(projection.size().width, projection.size().height);
    const float blur = 0.25F * finish.roughness * finish.roughness * saturate(3 * (1 - ratio)) * size.y;
    return {transmitted * blurredSample(*backdrop, projection.pixelOf(exit) / size, blur / size)};
}

Shade Shading::shade(const Spot& spot) const {
    const Finish finish = finishAt(spot);
    const Material& material = *spot.facet->draw().look().material;
    Shade shade;
    if (material.unlit) {
        shade.color = finish.color;
    } else if (!spot.facet->takesLight()) {
        shade.color = glm::min(Vec3f(finish.color) + finish.emissive, Vec3f(1));
    } else {
        const Reflection reflection(finish, spot.towardsEye);
        if (finish.transmission > 0)
            shade = throughGlass(spot, finish, reflection.transmitted());
        shade.color += displayed(radiance(spot, reflection), reflection.transmitted());
    }
    if (material.alphaMode != AlphaMode::blend)
        return shade;
    const float alpha = saturate(finish.color.a);
    return {shade.color * alpha, shade.passes * alpha + (1 - alpha)};
}

Shade wireframeShade(const Spot& spot, float lineWidth) {
    const Vec3f ink(0.01F);
    if (spot.facet->draw().shape->topology != Topology::triangles)
        return {ink};
    // A corner's share, over its change for each pixel, is the distance to the opposite edge.
    const auto distance = [](float share, float across, float down) { return share / std::hypot(across, down); };
    const float toEdge = std::min(
        {distance(spot.shares.x, spot.across.x, spot.down.x), distance(spot.shares.y, spot.across.y, spot.down.y),
         distance(1 - spot.shares.x - spot.shares.y, spot.across.x + spot.across.y, spot.down.x + spot.down.y)});
    const float paper = 0.55F + 0.4F * saturate(glm::dot(spot.facet->flatNormal(), spot.towardsEye));
    return {glm::mix(ink, Vec3f(paper), saturate(toEdge + 0.5F - lineWidth / 2))};
}

} // namespace scene::render
