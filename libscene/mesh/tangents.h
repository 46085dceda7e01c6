#pragma once

#include "libscene/base/math.h"

#include <cstdint>
#include <span>
#include <vector>

namespace scene {

/// Vertices and the triangles that use them. The caller has checked the indices.
struct TexturedTriangles {
    std::span<const Vec3f> positions;
    std::span<const Vec3f> normals;
    /// As in glTF, v runs down the picture.
    std::span<const Vec2f> texCoords;
    std::span<const uint32_t> indices;
};

/// MikkTSpace's tangent for each corner, which is what normal maps are baked against. The bitangent is the normal
/// crossed with it, times w. The corners of one vertex differ where the texture is mirrored.
std::vector<Vec4f> cornerTangents(const TexturedTriangles& mesh);

/// Some unit vector at right angles to `normal`.
Vec3 anyTangent(const Vec3& normal);

} // namespace scene
