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

/// Triangulates one polygon after another, in memory that it reuses.
class Triangulator {
public:
    /// As `triangulate`, where `positionOf` gives the position of each of `corners`. Valid until the next call.
    template <class Corners, class PositionOf>
    std::span<const uint32_t> triangles(const Corners& corners, const PositionOf& positionOf,
                                        std::span<const uint32_t> holeStarts = {}) {
        outline_.clear();
        triangles_.clear();
        for (const auto& corner : corners)
            outline_.emplace_back(positionOf(corner));
        triangulate(outline_, holeStarts, triangles_);
        return triangles_;
    }

private:
    std::vector<Vec3> outline_;
    std::vector<uint32_t> triangles_;
};

} // namespace scene
