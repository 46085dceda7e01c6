#include "libscene/base/parallel.h"
#include "libscene/base/text.h"
#include "libscene/mesh/morton.h"
#include "libscene/ops/terrain.h"
#include "libscene/ops/terrain/align.h"
#include "libscene/ops/terrain/objects.h"

#include <cmath>
#include <utility>

namespace scene {
namespace {

std::vector<PlacedPoint> alignAsOneBody(const Terrain& terrain, std::vector<Vec3> points, const Vec3& base,
                                        const AlignOptions& options) {
    for (Vec3& point : points)
        point = withHeight(point, 0);
    const std::optional<Ground> ground = alignPoints(terrain, points, base, options, points);
    std::vector<PlacedPoint> placed(points.size());
    for (size_t row = 0; row < points.size(); ++row)
        placed[row] = {row, points[row], ground ? std::optional(ground->normal) : std::nullopt};
    return placed;
}

std::vector<PlacedPoint> projectEach(const Terrain& terrain, std::vector<Vec3> points, const PointsOptions& options) {
    const Vec3 down = glm::normalize(options.align.down);
    const Vec3 direction = options.direction ? unitDirection(*options.direction, "the direction") : down;
    const double sky = terrain.bounds().max.y + 1;
    std::vector<PlacedPoint> placed(points.size());
    for (size_t row = 0; row < points.size(); ++row)
        placed[row] = {row, std::exchange(points[row], withHeight(points[row], sky))};
    std::vector<uint32_t> order;
    whilePreparing(terrain, [&] { order = mortonOrder(points); });
    parallelFor(order.size(), 1024, [&](size_t rank) {
        const size_t row = order[rank];
        // A point without a height is on the surface already, so there is nothing to project.
        const Vec3& along = std::isnan(placed[row].point.y) ? down : direction;
        if (const std::optional<Ground> ground = projectPoint(terrain, points[row], along, down))
            placed[row] = {row, ground->point - down * options.align.offset, ground->normal};
    });
    return placed;
}

void handleMisses(std::vector<PlacedPoint>& placed, const Terrain& terrain, OnMiss onMiss, Notes& notes) {
    std::vector<std::string> missed;
    for (const PlacedPoint& point : placed)
        if (!point.normal)
            missed.push_back(fmt::format("point {}", point.row + 1));
    checkMisses(terrain, missed, onMiss);
    if (!missed.empty())
        notes.add(Code::remark, "{} of {} missed the terrain and {} {}; the first is {}", grouped(missed.size()),
                  counted(placed.size(), "point"), missed.size() == 1 ? "was" : "were",
                  onMiss == OnMiss::remove ? "left out" : "kept", missed.front());
    if (onMiss == OnMiss::remove)
        std::erase_if(placed, [](const PlacedPoint& point) { return !point.normal; });
}

} // namespace

std::vector<PlacedPoint> placePoints(const Terrain& terrain, std::vector<Vec3> points, const PointsOptions& options,
                                     Notes& notes) {
    checkOptions(options.align);
    std::vector<PlacedPoint> placed = options.base
                                          ? alignAsOneBody(terrain, std::move(points), *options.base, options.align)
                                          : projectEach(terrain, std::move(points), options);
    handleMisses(placed, terrain, options.onMiss, notes);
    return placed;
}

} // namespace scene
