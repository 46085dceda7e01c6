#pragma once

#include "formats/conventions/skin.h"
#include "libscene/edit/build.h"

// Primitives from formats that give each corner of each face values of its own, and deform shared points.
namespace scene {

/// Each array has a value for each corner, or none. All are in the scene's space and as glTF means them.
struct Corners {
    PrimitiveMode mode = PrimitiveMode::triangles;
    /// The corners of each triangle, line or point.
    std::vector<uint32_t> indices;
    std::vector<Vec3f> positions;
    /// Of unit length, or zero to take a face's.
    std::vector<Vec3f> normals;
    std::vector<Vec4f> tangents;
    std::vector<std::vector<Vec2f>> texCoords;
    std::vector<std::vector<Vec4f>> colors;
    /// The point that each corner lies at. Only skins and morphs need them.
    std::vector<uint32_t> points;
};

/// What a morph target adds.
struct Displacement {
    /// For each point.
    std::span<const Vec3f> positions;
    /// For each corner, or empty.
    std::vector<Vec3f> normals;
};

/// Stores the corners, with equal ones made one vertex. `influences` go by point.
Primitive addCorners(Scene& scene, Corners corners, std::span<const Influences> influences = {},
                     std::span<const Displacement> targets = {});

/// The same elements with equal vertices made one. Without indices, the vertices are taken in order. An array that is
/// not as long as the positions is left out.
Vertices welded(const Vertices& loose);

/// Gives the primitive texture coordinates too, if it has none and glTF asks for them.
void setMaterial(Scene& scene, Primitive& primitive, MaterialId material);

/// Stores the names of a mesh's morph targets where viewers look for them.
void nameTargets(Scene& scene, const std::vector<std::string>& names, Mesh& mesh);

} // namespace scene
