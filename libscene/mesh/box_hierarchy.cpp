#include "libscene/mesh/box_hierarchy.h"

#include <algorithm>
#include <numeric>

namespace scene::csg {

BoxHierarchy::BoxHierarchy(std::vector<Box> boxes) : boxes_(std::move(boxes)), items_(boxes_.size()) {
    std::iota(items_.begin(), items_.end(), size_t{0});
    addNode(0, items_.size());
}

// Each call halves the count, which bounds the depth.
void BoxHierarchy::addNode(size_t first, size_t count) {
    constexpr size_t mostInLeaf = 8;
    const std::span items = std::span(items_).subspan(first, count);
    Box box;
    Box middles;
    for (const size_t item : items) {
        box.add(boxes_[item]);
        middles.add(boxes_[item].center());
    }
    const size_t node = nodes_.size();
    nodes_.push_back({box, first, count});
    if (count > mostInLeaf) {
        const Vec3 size = middles.size();
        const int axis = size.x > std::max(size.y, size.z) ? 0 : size.y > size.z ? 1 : 2;
        std::ranges::nth_element(items, items.begin() + std::ssize(items) / 2, {},
                                 [&](size_t item) { return boxes_[item].min[axis] + boxes_[item].max[axis]; });
        addNode(first, count / 2);
        addNode(first + count / 2, count - count / 2);
    }
    nodes_[node].after = nodes_.size();
}

} // namespace scene::csg
