#include "libscene/render/meter.h"

#include "libscene/render/finish.h"
#include "libscene/render/front.h"
#include "libscene/render/reflection.h"

#include <algorithm>

namespace scene::render {
namespace {

/// The radiance that tone mapping leaves with about half of its colour, and the lux that give it on a white surface.
constexpr float bleachingRadiance = 8;
constexpr float bleachingLux = bleachingRadiance * std::numbers::pi_v<float>;
constexpr uint32_t meterPixels = 48;

/// The median over the box's corners.
float typicalLux(std::span<const Lamp> lamps, const Box& bounds, const View& view) {
    std::array<float, 8> lux{};
    for (unsigned corner = 0; corner < lux.size(); ++corner) {
        const Lanes3 point = splat(Vec3f(transformPoint(view.eyeFromWorld(), bounds.corner(corner))));
        for (const Lamp& lamp : lamps)
            lux[corner] += largest(lamp.beamsAt(point).lux)[0];
    }
    std::sort(lux.begin(), lux.end());
    return lux[lux.size() / 2];
}

/// Whether a third of the pixels that the lamps reach, in a tiny picture, are bleached.
bool bleaches(std::span<const Lamp> lamps, std::span<const Draw> draws, const View& view) {
    const Projection projection(reduced(view, meterPixels));
    std::vector<float> radiance(projection.size().area());
    forEachFrontSpot(draws, projection, 0, [&](const Spots& spots, std::span<const size_t> pixels) {
        if (spots.draw.look().material->unlit || !spots.takesLight())
            return;
        const Finish finish = finishAt(spots);
        const Reflection reflection(finish, spots.towardsEye);
        for (const Lamp& lamp : lamps) {
            const Beams beams = lamp.beamsAt(spots.position);
            const Float4 reflected = largest(reflection.ofLight(beams.towardsLamp) * beams.lux);
            for (size_t lane = 0; lane < pixels.size(); ++lane)
                radiance[pixels[lane]] += reflected[lane];
        }
    });
    const auto above = [&](float least) {
        return std::count_if(radiance.begin(), radiance.end(), [&](float value) { return value > least; });
    };
    // With nothing lit to judge by, later pictures of a sequence are safer dimmed.
    return 3 * above(bleachingRadiance) >= above(0);
}

} // namespace

std::optional<float> blindingLux(std::span<const Lamp> lamps, const Box& bounds, std::span<const Draw> draws,
                                 const View& view) {
    const float lux = bounds.empty() ? 0 : typicalLux(lamps, bounds, view);
    return lux > bleachingLux && bleaches(lamps, draws, view) ? std::optional(lux) : std::nullopt;
}

} // namespace scene::render
