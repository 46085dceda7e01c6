#pragma once

#include "libscene/ops/boxlod/simplify.h"

namespace scene::boxlod {

/// A light within a level, so that it does not go out when the level takes over.
struct PlacedLight {
    LightId light;
    Mat4 worldFromLight{1};
};

struct PlannedLevel {
    Level level;
    /// The index of a simplified level's ratio.
    size_t ratio = 0;
    BoxBatch boxes;
};

/// All that one ladder needs, worked out while the scene is still unchanged.
struct Plan {
    std::vector<NodeId> roots;
    /// The original comes first.
    std::vector<PlannedLevel> levels;
    /// Of the nodes that hold the boxes, in the space of the roots' parent.
    Transform local;
    Mat4 worldFromBoxes{1};
    /// The average over the whole object.
    Appearance appearance;
    std::vector<PlacedLight> lights;
    /// Whether one of the ratios saves nothing.
    bool stalls = false;
};

struct Planner {
    const Geometry& geometry;
    const Surfaces& surfaces;
    const SimplifiedMeshes& simplified;
    const BoxLodOptions& options;

    /// One for each of the measured `objects`, on all cores.
    std::vector<Plan> plan(std::span<const Object> objects) const;
};

} // namespace scene::boxlod
