#include "libscene/query/matrices.h"

#include "libscene/query/finite.h"

namespace scene {

BranchMatrices::BranchMatrices(const Nodes& nodes, const Order& order, NodeId root, const MatrixOptions& options)
    : stamp_(nodes.revision()), order_(order), first_(order.position(root)) {
    const auto local = [&](NodeId node) {
        if (options.scaling)
            return nodes.local(node).matrix();
        Trs parts = nodes.local(node).trs();
        parts.scale = Vec3(1);
        return parts.matrix();
    };
    Mat4 above(1);
    if (options.inheritFromAbove)
        for (NodeId ancestor = nodes.parent(root); ancestor; ancestor = nodes.parent(ancestor))
            above = local(ancestor) * above;
    worlds_.reserve(order.branch(root).size());
    for (const NodeId node : order.branch(root))
        worlds_.push_back(finiteWorld(nodes, node, (node == root ? above : world(nodes.parent(node))) * local(node)));
}

const Mat4& BranchMatrices::world(NodeId node) const {
    stamp_.check();
    return worlds_.at(order_.position(node) - first_);
}

} // namespace scene
