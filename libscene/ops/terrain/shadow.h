#pragma once

#include "libscene/ops/terrain/objects.h"

namespace scene {

struct ShadowOptions {
    /// The way that the light travels; by default, down.
    std::optional<Vec3> direction;
    Vec3 down{0, -1, 0};
    /// Metres above the surface, against `down`. By default twice each object's `Clearance`, to lie above what is
    /// draped.
    std::optional<double> lift;
    /// Linear, with its opacity.
    Vec4 color{0, 0, 0, 0.5};
    /// For objects whose shadow misses the terrain altogether.
    OnMiss onMiss = OnMiss::fail;
};

/// Adds the shadow of what each object draws at rest as a root node `shadow_NAME`, in place of an earlier shadow of
/// that name. It is a translucent mesh on the first surface that the light would reach behind the object, and no two
/// of its triangles overlap. What is buried casts none. Throws as `checkMisses` does.
TerrainReport addShadows(Scene& scene, const Terrain& terrain, const TerrainObjects& objects,
                         const ShadowOptions& options);

} // namespace scene
