#pragma once

#include "libscene/core/math.h"

#include <cstdint>
#include <span>
#include <vector>

namespace scene {

/// Triangles that cover a roughly flat polygon, convex or not, as positions in `corners`. They face as it does.
/// A polygon that crosses itself, or repeats a corner thousands of times, may end as a fan.
std::vector<uint32_t> triangulate(std::span<const Vec3> corners);

} // namespace scene
