#pragma once

#include "libscene/query/traverse.h"

namespace scene {

struct Stats {
    /// Hidden ones too, but not those of coarser detail levels.
    size_t nodes = 0;
    /// The most steps from one of the branches' roots down to a leaf.
    uint32_t depth = 0;
    /// As drawn. A primitive is one draw call at each node, however many instances that has.
    uint64_t triangles = 0;
    uint64_t drawCalls = 0;
    /// Tight, in world space.
    Box bounds;
};

/// Of independent branches.
Stats statsOf(const Pose& pose, std::span<const NodeId> branches, const Display& display = {});

/// What a node costs, from the accessors' counts.
struct Cost {
    /// The node and all below it.
    size_t nodes = 0;
    /// Of its own mesh, with every instance.
    uint64_t ownTriangles = 0;
    /// Those and its children's. A hidden child adds nothing, and has here what it would draw.
    uint64_t triangles = 0;
};

/// By node index, for the current stage at its finest detail.
std::vector<Cost> branchCosts(const Pose& pose);

} // namespace scene
