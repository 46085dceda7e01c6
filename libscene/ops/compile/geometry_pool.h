#pragma once

#include "libscene/edit/vertex_data.h"

namespace scene::compile {

/// One primitive of a mesh, as places in the pool.
struct Submesh {
    size_t geometry = 0;
    size_t batch = 0;
    auto operator<=>(const Submesh&) const = default;
};

/// Meshes that draw the same are one of these.
struct UniqueMesh {
    std::vector<Submesh> submeshes;
    size_t vertices = 0;
};

/// The distinct things that some meshes are made of, however the file stores them.
class GeometryPool {
public:
    /// Takes in the meshes of `users`, one user for each, on all cores.
    GeometryPool(const Geometry& geometry, std::span<const NodeId> users);

    size_t uniqueMeshOf(MeshId mesh) const { return uniqueMeshOf_[mesh.index]; }

    std::vector<UniqueMesh> uniqueMeshes;
    /// Welded, and ordered for the vertex cache, with the box of each.
    std::vector<VertexData> geometries;
    std::vector<Box> bounds;
    /// Submeshes of one batch can be drawn in one call. Each is given as a primitive with the material to draw it in.
    std::vector<Primitive> batches;

private:
    std::vector<size_t> addGeometries(const Scene& scene, std::span<const Part* const> parts);

    std::vector<size_t> uniqueMeshOf_;
};

/// The value of an attribute for vertices that lack it, or nothing if those cannot be drawn with others that have it.
std::optional<Vec4f> defaultValueOf(std::string_view semantic);

} // namespace scene::compile
