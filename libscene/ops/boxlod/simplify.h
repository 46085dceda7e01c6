#pragma once

#include "libscene/edit/channels.h"
#include "libscene/edit/vertex_data.h"
#include "libscene/ops/boxlod.h"
#include "libscene/ops/boxlod/leaves.h"

namespace scene::boxlod {

/// Coarser copies of meshes, one for each of some ratios, which keep their materials and every attribute.
class SimplifiedMeshes {
public:
    /// Simplifies what `objects` draw, on all cores. It keeps no reference to them or to `geometry`.
    SimplifiedMeshes(const Geometry& geometry, std::span<const Object> objects, std::span<const double> ratios);

    /// The cost and the error of an object at the ratio with this index.
    Level levelOf(const Geometry& geometry, const Object& object, size_t ratio) const;

    /// A loose copy of the nodes of `host` that lead to a mesh, with their animation and simplified meshes. Skins keep
    /// their joints in the original, unless it is `withSkeletons` and those all lie in `host`.
    NodeId addCopy(Scene& scene, NodeChannels& channels, NodeId host, size_t ratio, bool withSkeletons);

    /// The simplified mesh for each node of `host` that has one.
    std::vector<std::pair<NodeId, MeshId>> meshesFor(Scene& scene, NodeId host, size_t ratio);

private:
    struct Version {
        VertexData data;
        size_t triangles = 0;
        /// As a fraction of the original's size.
        double error = 0;
        std::optional<Primitive> stored;
    };

    MeshId meshFor(Scene& scene, MeshId original, size_t ratio);

    /// By distinct geometry, then by ratio.
    std::vector<std::vector<Version>> versions_;
    /// The geometry of a mesh's primitive, unless it stays as it is.
    std::map<std::pair<MeshId, uint32_t>, size_t> geometryOf_;
    std::map<std::pair<MeshId, size_t>, MeshId> meshes_;
};

} // namespace scene::boxlod
