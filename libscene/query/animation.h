#pragma once

#include "libscene/core/scene.h"

namespace scene {

/// A curve's value at `seconds`, one number for each component. `rotation` interpolates it as a unit quaternion,
/// x, y, z, w. Throws Error if its times and values do not match.
std::vector<double> sampleCurve(const Scene& scene, const Curve& curve, double seconds, bool rotation);

/// The time of the last key in one animation, or in all if `animation` is none.
double duration(const Scene& scene, AnimationId animation = {});

/// By node index: whether any animation drives the node's own translation, rotation or scale.
std::vector<bool> movingNodes(const Scene& scene);

} // namespace scene
