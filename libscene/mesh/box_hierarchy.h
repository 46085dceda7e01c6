#pragma once

#include "libscene/base/math.h"

#include <glm/vector_relational.hpp>

#include <span>
#include <vector>

namespace scene::csg {

inline bool overlap(const Box& a, const Box& b) {
    return glm::all(glm::lessThanEqual(glm::max(a.min, b.min), glm::min(a.max, b.max)));
}

/// Finds the boxes near a place. Its nodes are open to callers, who sum up what lies below each.
class BoxHierarchy {
public:
    struct Node {
        Box box;
        /// Its share of the items.
        size_t first = 0;
        size_t count = 0;
        /// The node that follows all those below it.
        size_t after = 0;
    };

    explicit BoxHierarchy(std::vector<Box> boxes);

    /// In preorder. There is always a root.
    std::span<const Node> nodes() const { return nodes_; }
    /// Places among the boxes.
    std::span<const size_t> itemsOf(const Node& node) const {
        return std::span(items_).subspan(node.first, node.count);
    }

    /// Calls `visit(item)` for those that `enters(node)` lets through from the root down.
    template <class Enters, class Visit>
    void walk(const Enters& enters, const Visit& visit) const {
        for (size_t node = 0; node < nodes_.size();) {
            if (!enters(node))
                node = nodes_[node].after;
            else if (const Node& entered = nodes_[node++]; entered.after == node)
                for (const size_t item : itemsOf(entered))
                    visit(item);
        }
    }

    template <class Visit>
    void forEachNear(const Box& box, const Visit& visit) const {
        walk([&](size_t node) { return overlap(box, nodes_[node].box); },
             [&](size_t item) {
                 if (overlap(box, boxes_[item]))
                     visit(item);
             });
    }

private:
    void addNode(size_t first, size_t count);

    std::vector<Box> boxes_;
    std::vector<size_t> items_;
    std::vector<Node> nodes_;
};

} // namespace scene::csg
