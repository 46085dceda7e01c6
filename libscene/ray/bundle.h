#pragma once

#include "libscene/ray/ray.h"

#include <cstdint>
#include <span>
#include <vector>

namespace scene {

/// Parallel lines that are known before any ray is cast along them. Telling that a triangle is clear of them all is
/// many times cheaper than indexing it. They are kept as the cells that they cross in a grid across them.
class Bundle {
public:
    /// The lines through `points`. `direction` is of unit length.
    Bundle(std::span<const Vec3> points, const Vec3& direction);

    /// Whether the ray runs within those cells, in either direction.
    bool holds(const Ray& ray) const;
    /// False if the box is clear of them.
    bool reaches(const Box& box) const;
    /// The numbers of the triangles that come within `margin` metres of them, and of some more.
    std::vector<uint32_t> trianglesNear(std::span<const Vec3f> positions, std::span<const uint32_t> indices,
                                        const Mat4& worldFromShape, double margin) const;

private:
    size_t cellOf(double coordinate) const;
    /// A rectangle in the grid's coordinates.
    bool crosses(const Vec2& min, const Vec2& max) const;

    Vec3 direction_;
    /// To x and y in cells.
    Mat4 gridFromWorld_{1};
    double cellSize_ = 1;
    size_t cells_ = 0;
    /// A bit for each cell, row by row.
    std::vector<uint64_t> crossed_;
};

/// The bundle that holds all of `rays`, if there are any and they have one direction.
std::optional<Bundle> bundleOf(std::span<const Ray> rays);

} // namespace scene
