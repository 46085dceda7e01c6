#pragma once

#include "libscene/ops/terrain/objects.h"

namespace scene {

struct DrapeOptions {
    Vec3 down{0, -1, 0};
    /// Metres above the surface, against `down`, so that the two do not flicker. By default, the `Clearance` of all
    /// that is draped.
    std::optional<double> lift;
    /// For a triangle or line that reaches past the terrain: `keep` leaves it as it is, and `remove` cuts that part
    /// off.
    OnMiss onMiss = OnMiss::fail;
};

/// Lays the triangles, lines and points in `branches` on the ground that `groundAt` gives them, cut along the terrain's
/// edges so that they follow it everywhere. Upright triangles cover no ground, and go. `reshapeMeshes` says what else
/// changes, and what it throws.
TerrainReport drapeOnTerrain(Scene& scene, const Terrain& terrain, std::span<const NodeId> branches,
                             const DrapeOptions& options);

} // namespace scene
