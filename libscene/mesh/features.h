#pragma once

#include "libscene/base/math.h"

#include <cstdint>
#include <span>
#include <vector>

namespace scene {

/// The sizes of the smallest things in a mesh. What is too small for its floats to tell does not count.
struct Features {
    /// Of the connected piece where it is least: the mean height of its triangles, or the mean length of its lines.
    double thinnestPiece = infinity;
    /// For points and lines: the distance to a neighbour that nine vertices in ten keep.
    double spacing = infinity;
    double shortestEdge = infinity;
    /// The first element of each connected piece.
    std::vector<uint32_t> pieces;
};

/// Each element has `corners` of the `indices`. Edges up to `ignoredEdge` long are not the shortest.
Features featuresOf(std::span<const Vec3f> positions, std::span<const uint32_t> indices, size_t corners,
                    double ignoredEdge);

} // namespace scene
