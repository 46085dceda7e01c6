#include "libscene/terrain/box_tree.h"

#include "libscene/core/parallel.h"

#include <meshoptimizer.h>

#include <algorithm>

namespace scene {
namespace {

constexpr size_t fanOut = 8;

std::vector<uint32_t> alongCurve(size_t count, const std::function<Box(size_t)>& boxOf) {
    std::vector<uint32_t> items;
    std::vector<Vec3f> centers;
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

std::vector<Box> groupBoxes(size_t count, const std::function<Box(size_t)>& boxOf) {
    std::vector<Box> groups((count + fanOut - 1) / fanOut);
    parallelFor(groups.size(), 4096, [&](size_t group) {
        for (size_t member = group * fanOut; member < std::min(count, (group + 1) * fanOut); ++member)
            groups[group].add(boxOf(member));
    });
    return groups;
}

} // namespace

BoxTree::BoxTree(size_t count, const std::function<Box(size_t)>& boxOf) : items_(alongCurve(count, boxOf)) {
    if (items_.empty())
        return;
    levels_.push_back(groupBoxes(items_.size(), [&](size_t index) { return boxOf(items_[index]); }));
    while (levels_.back().size() > 1)
        levels_.push_back(groupBoxes(levels_.back().size(), [&](size_t index) { return levels_.back()[index]; }));
}

void BoxTree::search(const Terrain::Region& region, const std::function<void(size_t)>& visit) const {
    if (levels_.empty())
        return;
    std::vector<std::pair<size_t, size_t>> pending;
    pending.reserve(fanOut * levels_.size());
    pending.emplace_back(levels_.size() - 1, 0);
    while (!pending.empty()) {
        const auto [level, group] = pending.back();
        pending.pop_back();
        const size_t end = std::min((group + 1) * fanOut, level == 0 ? items_.size() : levels_[level - 1].size());
        for (size_t member = group * fanOut; member < end; ++member) {
            if (level == 0)
                visit(items_[member]);
            else if (region(levels_[level - 1][member]))
                pending.emplace_back(level - 1, member);
        }
    }
}

} // namespace scene
