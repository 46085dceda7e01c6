#include "libscene/ops/terrain.h"
#include "libscene/ops/terrain/align.h"
#include "libscene/ops/terrain/reshape.h"

#include <algorithm>

namespace scene {
namespace {

/// Keeps only the vertices `used`, which are in order.
void compact(Reshaped& shape, const std::vector<uint32_t>& used) {
    std::vector<Vec3> positions;
    for (const uint32_t vertex : used) {
        positions.push_back(shape.worldPositions[vertex]);
        shape.interpolants.push_back({{vertex, vertex, vertex}});
    }
    shape.worldPositions = std::move(positions);
    for (uint32_t& index : shape.indices)
        index = static_cast<uint32_t>(std::lower_bound(used.begin(), used.end(), index) - used.begin());
}

Reshaped projectShape(const Terrain& terrain, const Shape& shape, std::vector<Vec3> points,
                      const ProjectOptions& options) {
    // Vertices that the shape does not use may belong to another primitive, and be anywhere.
    std::vector<uint32_t> used(shape.indices.begin(), shape.indices.end());
    std::sort(used.begin(), used.end());
    used.erase(std::unique(used.begin(), used.end()), used.end());
    std::vector<Vec3> landed(used.size());
    std::transform(used.begin(), used.end(), landed.begin(), [&](uint32_t vertex) { return points[vertex]; });

    std::vector<bool> missed(points.size());
    for (const size_t index :
         projectPoints(terrain, landed, options.direction.value_or(options.down), options.down, landed))
        missed[used[index]] = true;
    const Vec3 lift = -glm::normalize(options.down) * options.offset;
    for (size_t index = 0; index < used.size(); ++index)
        if (!missed[used[index]])
            points[used[index]] = landed[index] + lift;

    Reshaped result{.worldPositions = std::move(points)};
    const auto corners = static_cast<size_t>(shape.topology);
    for (const uint32_t* element = shape.indices.begin(); element != shape.indices.end(); element += corners) {
        const bool misses = std::any_of(element, element + corners, [&](uint32_t vertex) { return missed[vertex]; });
        result.missed |= misses;
        if (!misses || options.onMiss != OnMiss::remove)
            result.indices.insert(result.indices.end(), element, element + corners);
    }
    // Otherwise primitives that share one large accessor would each get a copy of all of it.
    if (used.size() < missed.size() / 2)
        compact(result, used);
    return result;
}

} // namespace

TerrainReport projectOnTerrain(Scene& scene, const Terrain& terrain, const TerrainObjects& objects,
                               const ProjectOptions& options) {
    const Vec3 up = -unitDirection(options.down, "the direction down");
    terrain.prepareRays();
    return reshapeMeshes(scene, terrain, objects.branches, up, options.onMiss,
                         [&](const Shape& shape, std::vector<Vec3> points) {
                             return projectShape(terrain, shape, std::move(points), options);
                         });
}

} // namespace scene
