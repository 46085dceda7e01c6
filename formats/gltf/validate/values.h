#pragma once

#include "formats/gltf/validate/cursor.h"

// Rules about the numbers in accessors. Each reports a fault once, with its first place and how often it occurs.
// All throw Error if an accessor cannot be read.
namespace scene::gltf::rules {

/// How far the length of a direction, and of a quaternion, may be from 1: the error of storing them in bytes.
inline constexpr double directionTolerance = 0.00674;
inline constexpr double rotationTolerance = 0.00769;

/// What holds for any accessor: rising sparse indices, finite floats, and true bounds.
void checkValues(const Scene& scene, AccessorId id, Issues& issues);

/// Normals, or tangents with their signs.
void checkDirections(const Scene& scene, AccessorId id, const Reporter& at);
void checkColors(const Scene& scene, AccessorId id, const Reporter& at);
void checkIndices(const Scene& scene, AccessorId id, size_t vertexCount, bool triangles, const Reporter& at);
void checkAffine(const Scene& scene, AccessorId id, const Reporter& at);
void checkTimes(const Scene& scene, AccessorId id, const Reporter& at);
/// Of a cubic spline's elements, only the values are rotations.
void checkRotations(const Scene& scene, AccessorId id, bool cubic, const Reporter& at);

/// `sets` are JOINTS_0, WEIGHTS_0, JOINTS_1 and so on, all of one count; `attributes` is the pointer to their object.
void checkInfluences(const Scene& scene, std::span<const AccessorId> sets, size_t jointCount,
                     const std::string& attributes, Issues& issues);

} // namespace scene::gltf::rules
