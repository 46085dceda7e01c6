#pragma once

#include "libscene/base/math.h"

#include <cstdint>
#include <span>
#include <vector>

namespace scene {

/// Triangles at consecutive places of `TriangleRuns::order`, and their box.
struct TriangleRun {
    uint32_t first = 0;
    uint32_t count = 0;
    Vec3f min{0};
    Vec3f max{0};
};

struct TriangleRuns {
    std::vector<TriangleRun> runs;
    /// Empty if the shape's own order serves.
    std::vector<uint32_t> order;

    uint32_t triangleAt(size_t place) const { return order.empty() ? static_cast<uint32_t>(place) : order[place]; }
};

/// Cuts a list of triangles into short runs that lie together, on all cores. Most meshes list neighbours one after
/// another, so an index of the runs costs little more to build than reading the triangles once. Others are sorted
/// first.
TriangleRuns runsOf(std::span<const Vec3f> vertices, std::span<const uint32_t> indices);

} // namespace scene
