#include "libscene/query/order.h"

#include "libscene/base/error.h"

#include <algorithm>

namespace scene {

Order::Order(const Nodes& nodes) : stamp_(nodes.linkRevision()), places_(nodes.size()) {
    sequence_.reserve(nodes.size());
    for (const NodeId root : nodes.roots())
        append(nodes, root);
    stagedCount_ = sequence_.size();
    if (stagedCount_ == nodes.size())
        return;
    for (const NodeId node : nodes.ids())
        if (nodes.loose(node) && !nodes.removed(node))
            append(nodes, node);
    for (NodeId node : nodes.ids()) {
        if (nodes.removed(node) || places_[node.index].position != NodeId::none)
            continue;
        // What no root reaches hangs from a cycle, and this many steps up are sure to end on it.
        for (size_t step = 0; step < nodes.size() && nodes.parent(node); ++step)
            node = nodes.parent(node);
        throw Error("node {} is its own ancestor", nodes.describe(node));
    }
}

void Order::append(const Nodes& nodes, NodeId root) {
    uint32_t depth = 0;
    for (NodeId node = root;;) {
        places_[node.index] = {.position = static_cast<uint32_t>(sequence_.size()), .depth = depth, .root = root};
        sequence_.push_back(node);
        if (const NodeId child = nodes.firstChild(node)) {
            node = child;
            ++depth;
            continue;
        }
        for (;; node = nodes.parent(node), --depth) {
            places_[node.index].end = static_cast<uint32_t>(sequence_.size());
            if (node == root)
                return;
            if (nodes.nextSibling(node))
                break;
        }
        node = nodes.nextSibling(node);
    }
}

std::span<const NodeId> Order::all() const {
    stamp_.check();
    return sequence_;
}

std::span<const NodeId> Order::branch(NodeId root) const {
    const Place& span = place(root);
    if (span.position == NodeId::none)
        throw std::logic_error("the node has been removed");
    return all().subspan(span.position, span.end - span.position);
}

NodeId Order::next(NodeId node, NodeId branchRoot) const {
    const NodeId top = branchRoot ? branchRoot : root(node);
    return contains(top, node) && node != last(top) ? sequence_[position(node) + 1] : NodeId();
}

NodeId Order::previous(NodeId node) const {
    return depth(node) == 0 ? NodeId() : sequence_[position(node) - 1];
}

std::optional<uint32_t> Order::levelsTo(NodeId node, NodeId ancestor) const {
    return contains(ancestor, node) ? std::optional(depth(node) - depth(ancestor)) : std::nullopt;
}

std::vector<NodeId> independentBranches(const Order& order, std::span<const NodeId> nodes) {
    std::vector<NodeId> sorted(nodes.begin(), nodes.end());
    const auto earlier = [&](NodeId one, NodeId other) { return order.position(one) < order.position(other); };
    if (!std::is_sorted(sorted.begin(), sorted.end(), earlier))
        std::sort(sorted.begin(), sorted.end(), earlier);
    std::vector<NodeId> branches;
    for (const NodeId node : sorted)
        if (branches.empty() || !order.contains(branches.back(), node))
            branches.push_back(node);
    return branches;
}

std::string pathOf(const Nodes& nodes, NodeId node) {
    std::vector<NodeId> chain;
    for (; node; node = nodes.parent(node))
        chain.push_back(node);
    std::string path;
    for (auto step = chain.rbegin(); step != chain.rend(); ++step)
        path.append("/").append(nodes.name(*step).empty() ? nodes.describe(*step) : nodes.name(*step));
    return path;
}

} // namespace scene
