#pragma once

#include "libscene/edit/channels.h"
#include "libscene/edit/move.h"

namespace scene {

/// Skinned nodes that move by one change, and whose joints cannot go with them because other things depend on those.
struct Rebinding {
    std::vector<NodeId> skinned;
    Mat4 change{1};
};

/// What it takes to move skinned meshes, which follow their joints and not their nodes.
struct SkeletonPlan {
    /// Further branches to move: skeletons that serve only the moved meshes.
    std::vector<Move> moves;
    std::vector<Rebinding> rebindings;
};

/// Free for a scene without skins.
SkeletonPlan planSkeletons(const Scene& scene, std::span<const Move> moves);

/// Binds skinned nodes to bare copies of their joints and of those joints' ancestors. Returns the new roots.
std::vector<NodeId> copySkeletons(Scene& scene, NodeChannels& channels, std::span<const NodeId> skinned);

/// Call after relinking `branches`: the skins with joints in them get a common root and a true `skeleton` again.
void mendSkeletons(Scene& scene, std::span<const NodeId> branches);

} // namespace scene
