#pragma once

#include "libscene/ops/compile/flatten.h"
#include "libscene/ops/compile/geometry_pool.h"
#include "libscene/ops/compile/merge.h"

namespace scene::compile {

/// Collects the meshes to merge, and then builds them all at once. Equal ones share their mesh or their vertices.
class Batcher {
public:
    struct PendingMesh {
        size_t mesh = 0;
        /// The transform that the mesh must be drawn with, to keep floats small.
        Trs placement;
    };

    Batcher(Scene& scene, GeometryPool& pool) : scene_(scene), pool_(pool) {}

    /// One mesh that draws all of `uses`, which draw something. It takes the name and all else from the mesh `like`, if
    /// there is one. One use that is not moved needs no placement.
    PendingMesh add(std::span<const MeshUse> uses, MeshId like);

    /// Adds the meshes to the scene, on all cores, and returns them by `PendingMesh::mesh`. It uses up the pool's
    /// geometries.
    std::vector<MeshId> build();

private:
    /// The vertices of one primitive.
    struct Merge {
        std::vector<MergeInput> inputs;
    };
    struct MeshKey {
        MeshId like;
        /// Each is a batch, and the merge that makes its geometry.
        std::vector<std::pair<size_t, size_t>> primitives;
        bool operator<(const MeshKey& other) const {
            return std::tie(like, primitives) < std::tie(other.like, other.primitives);
        }
    };

    std::span<const Submesh> submeshesOf(const MeshUse& use) const {
        return pool_.uniqueMeshes[pool_.uniqueMeshOf(use.mesh)].submeshes;
    }
    Box boundsOf(std::span<const MeshUse> uses) const;
    size_t addMerge(Merge list);
    std::vector<VertexData> runMerges();

    Scene& scene_;
    GeometryPool& pool_;
    std::vector<Merge> merges_;
    std::unordered_map<uint64_t, size_t> mergeByHash_;
    std::map<MeshKey, size_t> meshByKey_;
};

/// Where to measure `bounds` from so that floats keep their precision: the origin, unless that is far away.
Vec3 pivotFor(const Box& bounds);

} // namespace scene::compile
