#pragma once

#include <glm/common.hpp>
#include <glm/ext/matrix_double3x3.hpp>
#include <glm/ext/matrix_double4x4.hpp>
#include <glm/ext/quaternion_double.hpp>
#include <glm/ext/vector_double2.hpp>
#include <glm/ext/vector_float2.hpp>
#include <glm/ext/vector_float3.hpp>
#include <glm/ext/vector_float4.hpp>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include <limits>

// Metres, +Y up, right-handed. Transforms and bounds are doubles; vertices are floats, as stored.
namespace scene {

using Vec2 = glm::dvec2;
using Vec3 = glm::dvec3;
using Vec4 = glm::dvec4;
using Quat = glm::dquat;
using Mat3 = glm::dmat3;
using Mat4 = glm::dmat4;
using Vec2f = glm::vec2;
using Vec3f = glm::vec3;
using Vec4f = glm::vec4;

inline constexpr double infinity = std::numeric_limits<double>::infinity();

inline Vec3 transformPoint(const Mat4& matrix, const Vec3& point) {
    return Vec3(matrix[0]) * point.x + Vec3(matrix[1]) * point.y + Vec3(matrix[2]) * point.z + Vec3(matrix[3]);
}

inline Vec3 transformVector(const Mat4& matrix, const Vec3& vector) {
    return Vec3(matrix[0]) * vector.x + Vec3(matrix[1]) * vector.y + Vec3(matrix[2]) * vector.z;
}

inline Mat4 translationMatrix(const Vec3& offset) {
    Mat4 matrix(1);
    matrix[3] = Vec4(offset, 1);
    return matrix;
}

/// The matrix that carries normals: the inverse transpose, or the cofactors where `matrix` flattens space.
/// Its results need normalising.
Mat3 normalMatrix(const Mat4& matrix);

/// An axis-aligned box. The default is empty.
struct Box {
    Vec3 min{infinity};
    Vec3 max{-infinity};

    bool empty() const { return min.x > max.x; }
    Vec3 center() const { return (min + max) * 0.5; }
    Vec3 size() const { return max - min; }
    /// Bits 0, 1 and 2 of `which` choose the maximum in x, y and z.
    Vec3 corner(unsigned which) const {
        return {which & 1U ? max.x : min.x, which & 2U ? max.y : min.y, which & 4U ? max.z : min.z};
    }
    void add(const Vec3& point) { add(Box{point, point}); }
    void add(const Box& other) {
        min = glm::min(min, other.min);
        max = glm::max(max, other.max);
    }
    bool contains(const Box& other) const { return glm::min(min, other.min) == min && glm::max(max, other.max) == max; }
};

/// The box around `box`'s transformed corners.
Box transformBox(const Mat4& matrix, const Box& box);

/// Between an sRGB channel and linear light, both 0 to 1.
double linearFromSrgb(double value);
double srgbFromLinear(double value);

} // namespace scene
