#pragma once

#include "libscene/base/math.h"

#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

namespace scene {

/// A bounding volume hierarchy for what Embree is not asked: regions of any shape, and nearest neighbours. It keeps a
/// box for each group of items in Morton order, for each group of those groups, and so on.
class BoxTree {
public:
    static constexpr size_t maxFanOut = 8;

    struct Nearest {
        size_t item = 0;
        double distance = infinity;
    };

    BoxTree() = default;
    /// `boxOf` is called from several threads. Items with empty boxes are left out. `fanOut` is the size of a group.
    BoxTree(size_t count, const std::function<Box(size_t)>& boxOf, size_t fanOut = maxFanOut);

    Box bounds() const { return levels_.empty() ? Box() : levels_.back().front(); }
    /// Visits, in a fixed order, the items of every group whose box `region` reaches.
    void search(const std::function<bool(const Box&)>& region, const std::function<void(size_t)>& visit) const;
    /// Replaces `nearest` by nearer items, until it is the nearest to `point` or within `enough` of it.
    void findNearest(const Vec3& point, double enough, const std::function<double(size_t)>& distanceTo,
                     Nearest& nearest) const;

private:
    /// The range of a group's items, or of its groups one level down.
    std::pair<size_t, size_t> membersOf(size_t level, size_t group) const;

    size_t fanOut_ = maxFanOut;
    std::vector<uint32_t> items_;
    /// The smallest groups first.
    std::vector<std::vector<Box>> levels_;
};

} // namespace scene
