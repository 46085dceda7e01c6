#pragma once

#include "libscene/edit/vertex_data.h"

namespace scene::compile {

/// One primitive of a mesh, as places in the catalog.
struct Piece {
    size_t geometry = 0;
    size_t batch = 0;
    auto operator<=>(const Piece&) const = default;
};

/// Meshes that draw the same are one model.
struct Model {
    std::vector<Piece> pieces;
    size_t vertices = 0;
};

/// The distinct things that some meshes are made of, however the file stores them.
class Catalog {
public:
    /// Takes in the meshes of `users`, one user for each, on all cores.
    Catalog(const Geometry& geometry, std::span<const NodeId> users);

    size_t modelOf(MeshId mesh) const { return modelOf_[mesh.index]; }

    std::vector<Model> models;
    /// Welded, and ordered for the vertex cache, with the box of each.
    std::vector<VertexData> geometries;
    std::vector<Box> bounds;
    /// Pieces of one batch can be drawn in one call. Each is given as a primitive with the material to draw it in.
    std::vector<Primitive> batches;

private:
    std::vector<size_t> addGeometries(const Scene& scene, std::span<const Part* const> parts);

    std::vector<size_t> modelOf_;
};

/// The value of an attribute for vertices that lack it, or nothing if those cannot be drawn with others that have it.
std::optional<Vec4f> fillerFor(std::string_view semantic);

} // namespace scene::compile
