#pragma once

#include "libscene/ops/terrain/objects.h"
#include "libscene/ops/terrain/rebuild.h"

// Giving meshes new vertices in world space: what projecting and draping share.
namespace scene {

/// What becomes of a shape.
struct Reshaped {
    std::vector<Vec3> worldPositions;
    /// One for each position; or none, if the vertices are the old ones.
    std::vector<Blend> blends;
    /// A plain list in the shape's topology. If it is empty the primitive goes.
    std::vector<uint32_t> indices;
    /// Whether some of the shape found no terrain.
    bool missed = false;
};

/// Is given the shape and its positions in the world. Called from several threads.
using Reshaper = std::function<Reshaped(const Shape&, std::vector<Vec3> worldPositions)>;

/// Reshapes every mesh in `branches`, hidden ones and detail levels too. A mesh with other users is copied first.
/// Normals are recomputed, and are `up` where a vertex has no area around it; other attributes and morph targets follow
/// the blends. The report counts nodes with meshes. Throws CheckFailed as `checkMisses` does, and Error for a mesh that
/// is skinned, instanced, flattened by its transform or in a shared detail level; either leaves the scene as it was.
TerrainReport reshapeMeshes(Scene& scene, const Terrain& terrain, std::span<const NodeId> branches, const Vec3& up,
                            OnMiss onMiss, const Reshaper& reshape);

} // namespace scene
