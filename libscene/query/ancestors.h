#pragma once

#include "libscene/query/order.h"

#include <deque>

namespace scene {

/// A value that each node derives from its parent's, worked out only for the nodes asked about and their ancestors, and
/// for each of them once. Ask before relinking or changing those nodes.
template <class T>
class Lineage {
public:
    using Step = std::function<T(const T& above, NodeId node)>;

    Lineage(const Nodes& nodes, T aboveRoots, Step step)
        : nodes_(nodes), step_(std::move(step)), slots_(nodes.size()), values_{std::move(aboveRoots)} {}

    /// Fixes the value of a node, or with none, the value above the roots.
    void set(NodeId node, T value) {
        if (node) {
            slots_[node.index] = static_cast<uint32_t>(values_.size());
            values_.push_back(std::move(value));
        } else {
            values_.front() = std::move(value);
        }
    }

    /// The value of the node's parent.
    const T& above(NodeId node) {
        NodeId known = nodes_.parent(node);
        for (; known && slots_[known.index] == 0; known = nodes_.parent(known))
            unknown_.push_back(known);
        const T* value = &values_[known ? slots_[known.index] : 0];
        for (; !unknown_.empty(); unknown_.pop_back()) {
            set(unknown_.back(), step_(*value, unknown_.back()));
            value = &values_.back();
        }
        return *value;
    }

private:
    const Nodes& nodes_;
    Step step_;
    std::vector<uint32_t> slots_;
    std::deque<T> values_;
    std::vector<NodeId> unknown_;
};

/// World matrices at rest. Far cheaper than a Pose where few nodes matter.
Lineage<Mat4> restWorlds(const Nodes& nodes);

/// The lowest node whose branch holds all of `members`. None if they are in several hierarchies, or one is none.
NodeId commonAncestor(const Nodes& nodes, const Order& order, std::span<const NodeId> members);

} // namespace scene
