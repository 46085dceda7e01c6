#pragma once

#include "libscene/ops/terrain/objects.h"

namespace scene {

struct ProjectOptions {
    /// By default, down.
    std::optional<Vec3> direction;
    Vec3 down{0, -1, 0};
    /// Metres above the surface, against `down`.
    double offset = 0;
    /// For vertices that meet no terrain: `keep` leaves them where they are, and `remove` drops their triangles.
    OnMiss onMiss = OnMiss::fail;
};

/// Moves every vertex in `branches` onto the terrain, as `projectPoints` does. `reshapeMeshes` says what else changes,
/// and what it throws.
TerrainReport projectOnTerrain(Scene& scene, const Terrain& terrain, std::span<const NodeId> branches,
                               const ProjectOptions& options);

} // namespace scene
