#include "libscene/mesh/morton.h"

#include <meshoptimizer.h>

#include <optional>

namespace scene {

std::vector<uint32_t> mortonOrder(size_t count, const std::function<Box(size_t)>& boxOf) {
    std::vector<uint32_t> items;
    std::vector<Vec3f> centers;
    items.reserve(count);
    centers.reserve(count);
    std::optional<Vec3> origin;
    for (size_t item = 0; item < count; ++item) {
        if (const Box box = boxOf(item); !box.empty()) {
            origin = origin.value_or(box.min);
            items.push_back(static_cast<uint32_t>(item));
            centers.emplace_back(box.center() - *origin);
        }
    }
    if (items.empty())
        return items;
    std::vector<uint32_t> ranks(items.size());
    meshopt_spatialSortRemap(ranks.data(), &centers.front().x, centers.size(), sizeof(Vec3f));
    std::vector<uint32_t> sorted(items.size());
    for (size_t index = 0; index < items.size(); ++index)
        sorted[ranks[index]] = items[index];
    return sorted;
}

std::vector<uint32_t> mortonOrder(std::span<const Vec3> points) {
    return mortonOrder(points.size(), [&](size_t index) { return Box{points[index], points[index]}; });
}

} // namespace scene
