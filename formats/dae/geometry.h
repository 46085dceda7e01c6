#pragma once

#include "formats/dae/document.h"

namespace scene::dae {

/// One of a mesh's lists of faces or lines, in the file's own space. Each array has a value for each corner, or none.
struct Part {
    /// The symbol that an instance binds a material to.
    std::string_view material;
    PrimitiveMode mode = PrimitiveMode::triangles;
    /// Corners.
    std::vector<uint32_t> indices;

    /// Places in the geometry's positions, which is also how skins and morphs know vertices.
    std::vector<uint32_t> points;
    std::vector<Vec3f> normals, tangents, binormals;
    std::vector<std::vector<Vec2f>> texCoords;
    /// The number that the file gives each of `texCoords`.
    std::vector<uint32_t> sets;
    std::vector<std::vector<Vec4f>> colors;
};

/// A <geometry>, with its polygons, strips and fans as triangles.
struct Geometry {
    /// Throws Error if an index is out of range.
    Geometry(const Document& document, Element element);

    std::vector<Vec3> positions;
    /// For each position, if the file has them so.
    std::vector<Vec3f> normals;
    std::vector<Part> parts;
};

} // namespace scene::dae
