#pragma once

#include "libscene/core/scene.h"

namespace scene {

struct RemoveReport {
    size_t removedNodes = 0;
    Notes notes;
};

/// Takes branches, with their detail levels, out of the current stage and frees them. Joints that a remaining skin
/// needs stay as bare nodes. So do the ancestors of `spared` branches, which stay whole. Other stages stay as they
/// were.
RemoveReport removeBranches(Scene& scene, std::span<const NodeId> branches, std::span<const NodeId> spared = {});

} // namespace scene
