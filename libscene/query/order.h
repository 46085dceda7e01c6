#pragma once

#include "libscene/core/nodes.h"

namespace scene {

/// The depth-first order of all nodes: the current stage's, then the loose branches. Making one takes linear time and
/// answers each question in constant time. Any use after the links have changed throws std::logic_error.
class Order {
public:
    /// Throws Error, naming a node, if there is a cycle.
    explicit Order(const Nodes& nodes);

    /// Every node that is not removed. Parents come before their children.
    std::span<const NodeId> all() const;
    /// The nodes of the current stage.
    std::span<const NodeId> staged() const { return all().first(stagedCount_); }
    /// `root` and all below it.
    std::span<const NodeId> branch(NodeId root) const;

    /// The node's place in `all`.
    uint32_t position(NodeId node) const { return place(node).position; }
    /// Zero for a node without a parent.
    uint32_t depth(NodeId node) const { return place(node).depth; }
    /// The top of the node's hierarchy.
    NodeId root(NodeId node) const { return place(node).root; }
    bool isStaged(NodeId node) const { return position(node) < stagedCount_; }

    /// The next node within the branch of `branchRoot` (by default, within the node's hierarchy), or none at its end.
    NodeId next(NodeId node, NodeId branchRoot = {}) const;
    /// None for the top of a hierarchy.
    NodeId previous(NodeId node) const;
    /// The last node of a branch: its root, if it has no children.
    NodeId last(NodeId branchRoot) const { return branch(branchRoot).back(); }
    /// The node that follows a branch, or none at the end of its hierarchy.
    NodeId after(NodeId branchRoot) const { return next(last(branchRoot)); }

    /// Whether `node` is `branchRoot` or lies below it.
    bool contains(NodeId branchRoot, NodeId node) const {
        return position(branchRoot) <= position(node) && position(node) < place(branchRoot).end;
    }
    /// How far `ancestor` is above `node`: 0 for itself, 1 for its parent, nothing if it is no ancestor.
    std::optional<uint32_t> levelsTo(NodeId node, NodeId ancestor) const;

private:
    struct Place {
        uint32_t position = NodeId::none;
        uint32_t end = 0;
        uint32_t depth = 0;
        NodeId root;
    };

    const Place& place(NodeId node) const {
        stamp_.check();
        return places_[node.index];
    }
    void append(const Nodes& nodes, NodeId root);

    Revision::Stamp stamp_;
    std::vector<NodeId> sequence_;
    std::vector<Place> places_;
    size_t stagedCount_ = 0;
};

/// Those of `nodes` that lie under no other of them, each once, in depth-first order.
std::vector<NodeId> independentBranches(const Order& order, std::span<const NodeId> nodes);

/// `/city/block_1/house`. A node without a name appears as `#index`. Takes time in proportion to the depth.
std::string pathOf(const Nodes& nodes, NodeId node);

} // namespace scene
