#include "libscene/query/ancestors.h"

#include "libscene/query/finite.h"

#include <algorithm>

namespace scene {

Lineage<Mat4> restWorlds(const Nodes& nodes) {
    return {nodes, Mat4(1), [&nodes](const Mat4& above, NodeId node) {
                return finiteWorld(nodes, node, nodes.local(node).under(above));
            }};
}

NodeId commonAncestor(const Nodes& nodes, const Order& order, std::span<const NodeId> members) {
    if (members.empty() || std::ranges::find(members, NodeId()) != members.end())
        return {};
    // A branch is a run of the order, so one that holds the first and the last holds them all.
    auto [ancestor, last] = std::ranges::minmax(members, {}, [&](NodeId node) { return order.position(node); });
    while (ancestor && !order.contains(ancestor, last))
        ancestor = nodes.parent(ancestor);
    return ancestor;
}

} // namespace scene
