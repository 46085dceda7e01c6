#include "libscene/render/lamps.h"

#include "libscene/render/facet.h"

namespace scene::render {

Lamp::Lamp(const Light& light, const Mat4& eyeFromLight)
    : type_(light.type), color_(light.color * light.intensity), position_(eyeFromLight[3]),
      backwards_(unitOr(eyeFromLight[2], {0, 0, 1})),
      range_(static_cast<float>(light.range > 0 ? light.range : infinity)),
      outerCosine_(static_cast<float>(std::cos(light.outerConeAngle))),
      coneScale_(1 / std::max(1e-3F, static_cast<float>(std::cos(light.innerConeAngle)) - outerCosine_)) {}

Beam Lamp::beamAt(const Vec3f& point) const {
    if (type_ == LightType::directional)
        return {backwards_, std::numeric_limits<float>::infinity(), color_};
    const float distance = std::max(glm::distance(position_, point), 1e-9F);
    const Vec3f towardsLamp = (position_ - point) / distance;
    const float reach = (distance / range_) * (distance / range_);
    float share = saturate(1 - reach * reach) / (distance * distance);
    if (type_ == LightType::spot) {
        const float cone = saturate((glm::dot(backwards_, towardsLamp) - outerCosine_) * coneScale_);
        share *= cone * cone;
    }
    return {towardsLamp, distance, color_ * share};
}

std::vector<Lamp> collectLamps(const Shot& shot) {
    const Scene& scene = shot.geometry.pose().scene();
    std::vector<Lamp> lamps;
    if (scene.lights.empty())
        return lamps;
    traverse(shot.geometry.pose(), shot.display, [&](const Visit& visit) {
        if (const LightId light = scene.nodes.traits(visit.node).light)
            lamps.emplace_back(scene.lights[light], shot.view.eyeFromWorld() * visit.world);
        return Directive::proceed;
    });
    return lamps;
}

float typicalLux(std::span<const Lamp> lamps, const Box& bounds, const View& view) {
    std::array<float, 8> lux{};
    for (unsigned corner = 0; corner < lux.size(); ++corner)
        for (const Lamp& lamp : lamps)
            lux[corner] += largest(lamp.beamAt(transformPoint(view.eyeFromWorld(), bounds.corner(corner))).lux);
    std::sort(lux.begin(), lux.end());
    return lux[lux.size() / 2];
}

} // namespace scene::render
