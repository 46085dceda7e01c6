#pragma once

#include "libscene/base/math.h"

#include <cstdint>
#include <span>
#include <vector>

namespace scene {

/// Appends triangles that cover a roughly flat polygon, as positions in `corners`, wound like its outer loop. That loop
/// comes first, and a hole, wound either way, begins at each of the ascending `holeStarts`.
///
/// Loops may be concave, repeat points, and touch themselves or one another. A loop of n corners gives n - 2 triangles
/// and each hole of n corners n + 2 more, so that no edge is lost; some have no area where points repeat. A hole that
/// has no area or lies outside is ignored. Where loops cross, triangles overlap. Triangles, quads and convex polygons
/// allocate nothing, and a convex one becomes a fan from its first corner.
void triangulate(std::span<const Vec3> corners, std::span<const uint32_t> holeStarts, std::vector<uint32_t>& triangles);

/// The same for a polygon without holes.
inline void triangulate(std::span<const Vec3> corners, std::vector<uint32_t>& triangles) {
    triangulate(corners, {}, triangles);
}

} // namespace scene
