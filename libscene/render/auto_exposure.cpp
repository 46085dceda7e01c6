#include "libscene/render/auto_exposure.h"

#include "libscene/render/bsdf.h"
#include "libscene/render/material_inputs.h"
#include "libscene/render/nearest_fragments.h"

#include <algorithm>

namespace scene::render {
namespace {

/// The radiance that tone mapping leaves with about half of its colour, and the lux that give it on a white surface.
constexpr float overexposedRadiance = 8;
constexpr float overexposedLux = overexposedRadiance * std::numbers::pi_v<float>;
constexpr uint32_t previewPixels = 48;

/// The median over the box's corners.
float typicalLux(std::span<const PunctualLight> lights, const Box& bounds, const View& view) {
    std::array<float, 8> lux{};
    for (unsigned corner = 0; corner < lux.size(); ++corner) {
        const Lanes3 point = splat(Vec3f(transformPoint(view.eyeFromWorld(), bounds.corner(corner))));
        for (const PunctualLight& light : lights)
            lux[corner] += largest(light.incidentAt(point).lux)[0];
    }
    std::sort(lux.begin(), lux.end());
    return lux[lux.size() / 2];
}

/// Whether a third of the pixels that the lights reach, in a tiny picture, are overexposed.
bool overexposes(std::span<const PunctualLight> lights, std::span<const Draw> draws, const View& view) {
    const Projection projection(reduced(view, previewPixels));
    std::vector<float> radiance(projection.size().area());
    forEachNearestFragment(draws, projection, 0, [&](const Fragments& fragments, std::span<const size_t> pixels) {
        if (fragments.draw.material().source->unlit || !fragments.takesLight())
            return;
        const MaterialInputs inputs = evaluateMaterial(fragments);
        const Bsdf bsdf(inputs, fragments.towardsEye);
        for (const PunctualLight& light : lights) {
            const IncidentLight incident = light.incidentAt(fragments.position);
            const Float4 reflected = largest(bsdf.ofLight(incident.towardsLight) * incident.lux);
            for (size_t lane = 0; lane < pixels.size(); ++lane)
                radiance[pixels[lane]] += reflected[lane];
        }
    });
    const auto above = [&](float least) {
        return std::count_if(radiance.begin(), radiance.end(), [&](float value) { return value > least; });
    };
    // With nothing lit to judge by, later pictures of a sequence are safer dimmed.
    return 3 * above(overexposedRadiance) >= above(0);
}

} // namespace

std::optional<float> overexposingLux(std::span<const PunctualLight> lights, const Box& bounds,
                                     std::span<const Draw> draws, const View& view) {
    const float lux = bounds.empty() ? 0 : typicalLux(lights, bounds, view);
    return lux > overexposedLux && overexposes(lights, draws, view) ? std::optional(lux) : std::nullopt;
}

} // namespace scene::render
