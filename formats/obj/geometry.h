#pragma once

#include "formats/obj/statements.h"
#include "libscene/edit/build.h"

// From elements to vertex arrays, in two steps: a group's offset depends on the boxes of all its parts.
namespace scene::obj {

/// The elements of one primitive.
struct Indexed {
    PrimitiveMode mode = PrimitiveMode::points;
    std::vector<Corner> corners;
    /// Points have none.
    std::vector<uint32_t> indices;
};

/// The elements of one material in one group.
struct Part {
    /// Triangles, lines and points, where it has them.
    std::vector<Indexed> primitives;
    Box box;
    bool hasTexCoords = false;
    bool hasNormals = false;
    /// Whether it lacks one of those two since a corner is past the end of their list.
    bool overreaches = false;
};

/// Polygons become triangles.
Part indexElements(const Lists& lists, std::span<const Elements> run);

/// Vertices that are equal in all their values become one, except for points. Throws Error if a position is too large
/// for a float.
Vertices verticesOf(const Lists& lists, const Part& part, Indexed primitive, const Mat3& sceneFromFile,
                    const Vec3& offset);

} // namespace scene::obj
