#pragma once

#include "libscene/ops/terrain/objects.h"
#include "libscene/ops/terrain/rebuild.h"

// Giving meshes new vertices in world space: what projecting and draping share.
namespace scene {

/// What becomes of a shape.
struct Reshaped {
    std::vector<Vec3> worldPositions;
    /// One for each position; or none, if the vertices are the old ones.
    std::vector<Interpolant> interpolants;
    /// A plain list in the shape's topology. If it is empty the primitive goes.
    std::vector<uint32_t> indices;
    /// Whether some of the shape found no terrain.
    bool missed = false;
    /// How many triangles went because they cover no ground.
    size_t upright = 0;
};

/// Is given the shape and its positions in the world. Called from several threads.
using Reshaper = std::function<Reshaped(const Shape&, std::vector<Vec3> worldPositions)>;

/// Reshapes every mesh in `branches`, by the rules that `projectOnTerrain` states. Normals are `up` where a vertex has
/// no area around it.
TerrainReport reshapeMeshes(Scene& scene, const Terrain& terrain, std::span<const NodeId> branches, const Vec3& up,
                            OnMiss onMiss, const Reshaper& reshape);

} // namespace scene
