#include "libscene/sound/gain.h"

#include "libscene/base/error.h"

#include <algorithm>
#include <cmath>

namespace scene {

double distanceGain(const Emitter& emitter, double distance) {
    const double nearest = emitter.refDistance;
    const double farthest = emitter.maxDistance > 0 ? emitter.maxDistance : infinity;
    const double clamped = std::min(distance, farthest);
    if (clamped <= nearest)
        return 1;
    const double excess = emitter.rolloffFactor * (clamped - nearest);
    if (emitter.distanceModel == DistanceModel::linear)
        return std::max(0.0, 1 - excess / (farthest - nearest));
    if (emitter.distanceModel == DistanceModel::inverse)
        return nearest / (nearest + excess);
    return std::pow(clamped / nearest, -emitter.rolloffFactor);
}

double coneGain(const Emitter& emitter, double angle) {
    const double inner = emitter.coneInnerAngle / 2;
    const double outer = emitter.coneOuterAngle / 2;
    if (emitter.shape != EmitterShape::cone || angle <= inner)
        return 1;
    if (angle >= outer)
        return emitter.coneOuterGain;
    return std::lerp(1.0, emitter.coneOuterGain, (angle - inner) / (outer - inner));
}

void checkEmitter(const Emitter& emitter) {
    const std::initializer_list<std::pair<const char*, double>> amounts{
        {"gain", emitter.gain},
        {"maximum distance", emitter.maxDistance},
        {"rolloff", emitter.rolloffFactor},
        {"gain outside the cone", emitter.coneOuterGain}};
    for (const auto& [name, value] : amounts)
        if (value < 0)
            throw Error("an emitter's {} cannot be negative, but is {}", name, value);
    if (emitter.refDistance <= 0)
        throw Error("an emitter's reference distance must be above 0, but is {}", emitter.refDistance);
}

} // namespace scene
