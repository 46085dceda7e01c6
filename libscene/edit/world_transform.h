#pragma once

#include "libscene/core/scene.h"

namespace scene {

/// A change along the world's axes: scale, then rotation, then translation.
struct WorldTransform {
    Vec3 scale{1};
    /// Degrees about X, then about Y, then about Z.
    Vec3 rotation{0};
    Vec3 translation{0};
    /// The point that scale and rotation leave in place. Nothing for each branch's own origin.
    std::optional<Vec3> pivot = Vec3(0);
};

/// Moves independent branches as `moveBranches` does. Returns the change, if it is the same for all.
std::optional<Mat4> transformBranches(Scene& scene, std::span<const NodeId> branches, const WorldTransform& transform);

} // namespace scene
