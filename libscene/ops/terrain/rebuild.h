#pragma once

#include "libscene/query/geometry.h"

#include <array>

namespace scene {

/// A new vertex, interpolated between up to three old ones.
struct Interpolant {
    std::array<uint32_t, 3> vertices{};
    Vec3f barycentrics{1, 0, 0};
};

/// What a primitive is to draw instead of the shape `old`.
struct NewGeometry {
    Shape old;
    std::vector<Vec3f> positions;
    /// One for each position; or none, if the vertices are the old ones.
    std::vector<Interpolant> interpolants;
    /// A plain list in the old topology.
    std::vector<uint32_t> indices;
    /// The normal of a vertex that has no area around it.
    Vec3f up{0, 1, 0};

    /// Whether it is the old shape, but for the rounding of floats.
    bool changesNothing() const;
};

/// `primitive` with the new geometry, uncompressed. Its normals and tangents are recomputed. The
/// other attributes and the morph targets follow the interpolants, or stay the same accessors where there are none.
Primitive rebuildPrimitive(Scene& scene, Primitive primitive, const NewGeometry& geometry);

} // namespace scene
