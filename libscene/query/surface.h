#pragma once

#include "libscene/query/geometry.h"

namespace scene {

/// What keeps a shape's triangles from being a clean surface. Vertices at one position count as one, so seams in UVs or
/// normals make no difference.
struct SurfaceFaults {
    /// Triangles without area.
    size_t degenerateTriangles = 0;
    /// Edges that more than two of the other triangles share. An open border is no fault.
    size_t nonManifoldEdges = 0;
};

/// Takes n log n time. Points and lines have no faults.
SurfaceFaults surfaceFaults(const Shape& shape);

} // namespace scene
