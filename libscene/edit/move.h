#pragma once

#include "libscene/core/scene.h"

namespace scene {

struct Move {
    NodeId branch;
    /// Applied in world space, to the rest pose.
    Mat4 change{1};
};

/// Moves what independent branches draw, at all times and on every detail level, by transforms alone. Where a node's
/// own transform would not do that (it is animated, or would need shear) it gets a parent; a skinned mesh takes its
/// skeleton along. Other stages stay as they were, and an identity changes nothing. Throws Error, leaving the scene as
/// it was, if a branch hangs under a transform that cannot be inverted.
void moveBranches(Scene& scene, std::span<const Move> moves);

} // namespace scene
