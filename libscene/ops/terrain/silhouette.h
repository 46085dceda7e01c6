#pragma once

#include "libscene/ops/terrain/polygon.h"

#include <array>

namespace scene {

/// The area that some triangles cover, as convex pieces that do not overlap. The outline is exact to a 2,000th of its
/// height however intricate it is, and to a millionth for a simple one.
std::vector<Polygon> silhouetteOf(const std::vector<std::array<Vec2, 3>>& triangles);

} // namespace scene
