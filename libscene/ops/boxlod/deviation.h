#pragma once

#include "libscene/base/math.h"

#include <cstdint>
#include <span>

namespace scene::boxlod {

/// The greatest distance between two lists of triangles over the same positions, measured both ways from each corner,
/// the middle of each edge and each centre. Distances below `atLeast` are not worked out, and it is the least result.
double deviation(std::span<const Vec3f> positions, std::span<const uint32_t> one, std::span<const uint32_t> other,
                 double atLeast);

} // namespace scene::boxlod
