#pragma once

#include "libscene/base/math.h"

#include <cstdint>
#include <span>
#include <vector>

namespace scene {

/// For each vertex, the mean normal of its triangles by area, or `fallback` where that is nothing.
std::vector<Vec3f> smoothNormals(std::span<const Vec3f> positions, std::span<const uint32_t> triangles,
                                 const Vec3f& fallback);

} // namespace scene
