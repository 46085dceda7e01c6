#include "libscene/mesh/box_tree.h"

#include "libscene/base/parallel.h"
#include "libscene/mesh/morton.h"

#include <algorithm>
#include <array>

namespace scene {
namespace {

std::vector<Box> groupBoxes(size_t count, size_t fanOut, const std::function<Box(size_t)>& boxOf) {
    std::vector<Box> groups((count + fanOut - 1) / fanOut);
    parallelFor(groups.size(), 4096, [&](size_t group) {
        for (size_t member = group * fanOut; member < std::min(count, (group + 1) * fanOut); ++member)
            groups[group].add(boxOf(member));
    });
    return groups;
}

} // namespace

BoxTree::BoxTree(size_t count, const std::function<Box(size_t)>& boxOf, size_t fanOut)
    : fanOut_(std::clamp<size_t>(fanOut, 2, maxFanOut)), items_(mortonOrder(count, boxOf)) {
    if (items_.empty())
        return;
    levels_.push_back(groupBoxes(items_.size(), fanOut_, [&](size_t index) { return boxOf(items_[index]); }));
    while (levels_.back().size() > 1)
        levels_.push_back(
            groupBoxes(levels_.back().size(), fanOut_, [&](size_t index) { return levels_.back()[index]; }));
}

std::pair<size_t, size_t> BoxTree::membersOf(size_t level, size_t group) const {
    return {group * fanOut_, std::min((group + 1) * fanOut_, level == 0 ? items_.size() : levels_[level - 1].size())};
}

void BoxTree::search(const std::function<bool(const Box&)>& region, const std::function<void(size_t)>& visit) const {
    if (levels_.empty())
        return;
    std::vector<std::pair<size_t, size_t>> pending;
    pending.reserve(fanOut_ * levels_.size());
    pending.emplace_back(levels_.size() - 1, 0);
    while (!pending.empty()) {
        const auto [level, group] = pending.back();
        pending.pop_back();
        for (auto [member, end] = membersOf(level, group); member < end; ++member) {
            if (level == 0)
                visit(items_[member]);
            else if (region(levels_[level - 1][member]))
                pending.emplace_back(level - 1, member);
        }
    }
}

void BoxTree::findNearest(const Vec3& point, double enough, const std::function<double(size_t)>& distanceTo,
                          Nearest& nearest) const {
    const auto descend = [&](const auto& self, size_t level, size_t group) -> void {
        const auto [first, end] = membersOf(level, group);
        if (level == 0) {
            for (size_t member = first; member < end; ++member)
                if (const double distance = distanceTo(items_[member]); distance < nearest.distance)
                    nearest = {items_[member], distance};
            return;
        }
        std::array<double, maxFanOut> distances{};
        for (size_t member = first; member < end; ++member) {
            const Box& box = levels_[level - 1][member];
            distances[member - first] = glm::distance(point, glm::clamp(point, box.min, box.max));
        }
        while (nearest.distance > enough) {
            double* next = std::min_element(distances.data(), distances.data() + (end - first));
            if (!(std::exchange(*next, infinity) < nearest.distance))
                break;
            self(self, level - 1, first + (next - distances.data()));
        }
    };
    if (!levels_.empty())
        descend(descend, levels_.size() - 1, 0);
}

} // namespace scene
