#include "libscene/render/lights.h"

#include <algorithm>

namespace scene::render {

PunctualLight::PunctualLight(const Light& light, const Mat4& eyeFromLight)
    : type_(light.type), color_(light.color * light.intensity), position_(eyeFromLight[3]),
      backwards_(unitOr(splat(Vec3f(eyeFromLight[2])), {})[0]),
      range_(static_cast<float>(light.range > 0 ? light.range : infinity)),
      outerCosine_(static_cast<float>(std::cos(light.outerConeAngle))),
      coneScale_(1 / std::max(1e-3F, static_cast<float>(std::cos(light.innerConeAngle)) - outerCosine_)) {}

IncidentLight PunctualLight::incidentAt(const Lanes3& points) const {
    if (type_ == LightType::directional)
        return {splat(backwards_), splat(std::numeric_limits<float>::infinity()), splat(color_)};
    const Lanes3 offset = splat(position_) - points;
    const Float4 squared = max4(dot(offset, offset), splat(1e-18F));
    const Float4 distance = sqrt4(squared);
    const Lanes3 towardsLight = offset * (1 / distance);
    const Float4 reach = squared / (range_ * range_);
    Float4 fraction = saturate(1 - reach * reach) / squared;
    if (type_ == LightType::spot) {
        const Float4 cone = saturate((dot(splat(backwards_), towardsLight) - outerCosine_) * coneScale_);
        fraction *= cone * cone;
    }
    return {towardsLight, distance, splat(color_) * fraction};
}

std::vector<PunctualLight> collectLights(const Shot& shot) {
    const Scene& scene = shot.geometry.pose().scene();
    std::vector<PunctualLight> lights;
    if (scene.lights.empty())
        return lights;
    traverse(shot.geometry.pose(), shot.display, [&](const Visit& visit) {
        if (const LightId light = scene.nodes.traits(visit.node).light)
            lights.emplace_back(scene.lights[light], shot.view.eyeFromWorld() * visit.world);
        return Directive::proceed;
    });
    return lights;
}

} // namespace scene::render
