#pragma once

#include "libscene/query/order.h"

// How reports name nodes.
namespace scene {

/// The paths of some nodes, as `pathOf` gives them. All the paths of a very deep hierarchy would fill any disk, so
/// where they run to many millions of steps, the deep ones read `/root/**/name`, which still selects them.
class Paths {
public:
    Paths(const Nodes& nodes, const Order& order, std::span<const NodeId> wanted);
    std::string of(NodeId node) const;

private:
    const Nodes& nodes_;
    const Order& order_;
    bool shorten_;
};

/// The node's name, or `#index` if it has none.
std::string labelOf(const Nodes& nodes, NodeId node);

} // namespace scene
