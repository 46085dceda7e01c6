#pragma once

#include "libscene/core/scene.h"

#include <glm/ext/matrix_double2x2.hpp>

// Between a map and a world that stands on it. Each origin here must have its `axes`.
namespace scene {

using Mat2 = glm::dmat2;

/// The part of a world position, or of a change to the world, that lies in X and Z.
inline Vec2 inXZ(const Vec3& point) {
    return {point.x, point.z};
}
inline Mat2 inXZ(const Mat4& change) {
    return {inXZ(Vec3(change[0])), inXZ(Vec3(change[2]))};
}
/// The change that takes X and Z through `linear`, and then adds `shift`.
Mat4 fromXZ(const Mat2& linear, const Vec3& shift);

inline Vec4 flattened(const Mat2& matrix) {
    return {matrix[0], matrix[1]};
}
inline Mat2 unflattened(const Vec4& columns) {
    return {columns.x, columns.y, columns.z, columns.w};
}

/// The world's X and Z for a map position. Of the longitudes that mean one meridian it takes that nearest to `near`,
/// which is in the world.
Vec2 worldFromMap(const GeoOrigin& origin, Vec2 position, const Vec2& near = Vec2(0));
Vec2 mapFromWorld(const GeoOrigin& origin, const Vec2& point);

/// What takes the world of one origin into that of another on the same map.
Mat4 changeOfOrigin(const GeoOrigin& from, const GeoOrigin& into);

/// The origin by which everything keeps its place on the map after `change` to the whole world. Nothing if that tilts
/// or mirrors the world, or scales its heights.
std::optional<GeoOrigin> originAfter(GeoOrigin origin, const Mat4& change);

} // namespace scene
