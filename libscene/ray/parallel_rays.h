#pragma once

#include "libscene/ray/ray.h"

#include <cstdint>
#include <span>
#include <vector>

namespace scene {

/// Parallel lines that are known before any ray is cast along them. Telling that a shape is clear of them all is
/// many times cheaper than indexing it. They are kept as the cells that they cross in a perpendicular grid.
class ParallelRays {
public:
    /// The lines through `points`. `direction` is of unit length.
    ParallelRays(std::span<const Vec3> points, const Vec3& direction);

    /// False if the box is clear of them.
    bool reaches(const Box& box) const;

private:
    size_t cellOf(double coordinate) const;
    /// A rectangle in the grid's coordinates.
    bool overlaps(const Vec2& min, const Vec2& max) const;

    /// To x and y in cells.
    Mat4 gridFromWorld_{1};
    size_t cells_ = 0;
    /// A bit for each cell, row by row.
    std::vector<uint64_t> occupied_;
};

/// Nothing unless there are rays, and they all have one direction.
std::optional<ParallelRays> parallelRaysOf(std::span<const Ray> rays);

} // namespace scene
