#include "libscene/ops/terrain/box_tree.h"

#include "libscene/base/parallel.h"
#include "libscene/ray/curve.h"

#include <algorithm>

namespace scene {
namespace {

constexpr size_t fanOut = 8;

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
