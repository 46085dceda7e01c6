#pragma once

#include "libscene/ops/terrain/align.h"
#include "libscene/ops/terrain/objects.h"

namespace scene {

/// Which of a node's own axes is its top.
enum class ObjectUp : uint8_t {
    /// +Y; but Z for a node that stands on that axis, as those of a file from a Z-up program do.
    automatic,
    y,
    z
};

struct PlaceOptions {
    AlignOptions align;
    ObjectUp objectUp = ObjectUp::automatic;
    OnMiss onMiss = OnMiss::fail;
};

/// Sets objects down on a terrain as rigid bodies, by transforms alone. An object's box is that around what it draws
/// at rest and at its finest level; one that draws nothing is a point at its origin. Siblings that are one object get a
/// parent if its origin or axes count, so that a second run finds those. A skinned mesh and its skeleton land as one
/// body, with the origin and axes of the mesh's object. Throws as `checkOptions`, `checkMisses` and `moveBranches` do.
TerrainReport placeOnTerrain(Scene& scene, const Terrain& terrain, const TerrainObjects& objects,
                             const PlaceOptions& options);

} // namespace scene
