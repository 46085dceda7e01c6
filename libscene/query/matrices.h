#pragma once

#include "libscene/query/order.h"

namespace scene {

struct MatrixOptions {
    /// False to start from the branch's root as if it had no parent.
    bool inheritFromAbove = true;
    /// False to take every node's scale as 1.
    bool scaling = true;
};

/// The world matrices of one branch at rest, in time linear in its size and depth. For a whole scene, or a moment in an
/// animation, use Pose. Any use after the nodes have changed throws std::logic_error.
class BranchMatrices {
public:
    /// `order` must outlive this.
    BranchMatrices(const Nodes& nodes, const Order& order, NodeId root, const MatrixOptions& options = {});

    /// Throws std::out_of_range for a node outside the branch.
    const Mat4& world(NodeId node) const;
    Mat3 normal(NodeId node) const { return normalMatrix(world(node)); }

private:
    Revision::Stamp stamp_;
    const Order& order_;
    uint32_t first_;
    std::vector<Mat4> worlds_;
};

} // namespace scene
