#pragma once

#include "libscene/base/math.h"

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

// Morton order: that of a space-filling curve, in which things near each other come together.
namespace scene {

/// The numbers of the items whose boxes are not empty.
std::vector<uint32_t> mortonOrder(size_t count, const std::function<Box(size_t)>& boxOf);

/// The numbers of `points`. Rays that are cast in this order find most of what they need of an index in the
/// processor's cache.
std::vector<uint32_t> mortonOrder(std::span<const Vec3> points);

} // namespace scene
