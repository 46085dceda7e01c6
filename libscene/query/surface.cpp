#include "libscene/query/surface.h"

#include <algorithm>
#include <tuple>

namespace scene {
namespace {

/// For each vertex that is used, one of those at its position.
std::vector<uint32_t> weldedVertices(const Shape& shape) {
    std::vector<uint32_t> welded(shape.positions.size(), UINT32_MAX);
    std::vector<uint32_t> used;
    for (const uint32_t index : shape.indices)
        if (std::exchange(welded[index], index) != index)
            used.push_back(index);
    std::ranges::sort(used, {}, [&](uint32_t index) {
        const Vec3f& position = shape.positions[index];
        return std::tuple(position.x, position.y, position.z);
    });
    for (size_t i = 1; i < used.size(); ++i)
        if (shape.positions[used[i]] == shape.positions[used[i - 1]])
            welded[used[i]] = welded[used[i - 1]];
    return welded;
}

} // namespace

SurfaceFaults surfaceFaults(const Shape& shape) {
    SurfaceFaults faults;
    const std::vector<uint32_t> welded = weldedVertices(shape);
    std::vector<uint64_t> edges;
    for (size_t triangle = 0; triangle < shape.triangleCount(); ++triangle) {
        const auto vertex = [&](size_t corner) { return welded[shape.indices[3 * triangle + corner % 3]]; };
        const auto point = [&](size_t corner) { return Vec3(shape.positions[vertex(corner)]); };
        if (glm::cross(point(1) - point(0), point(2) - point(0)) == Vec3(0)) {
            ++faults.degenerateTriangles;
            continue;
        }
        for (size_t corner = 0; corner < 3; ++corner)
            edges.push_back(uint64_t{std::min(vertex(corner), vertex(corner + 1))} << 32U |
                            std::max(vertex(corner), vertex(corner + 1)));
    }
    std::ranges::sort(edges);
    // An edge is counted at its third use.
    for (size_t i = 2; i < edges.size(); ++i)
        if (edges[i] == edges[i - 2] && (i == 2 || edges[i] != edges[i - 3]))
            ++faults.nonManifoldEdges;
    return faults;
}

} // namespace scene
