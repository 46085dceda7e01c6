#pragma once

#include "libscene/base/json_writer.h"
#include "libscene/query/order.h"

// How reports name nodes and write their places.
namespace scene::cli {

/// An index, or null for none.
void writeNode(JsonWriter& json, std::string_view key, NodeId node);
/// Sixteen numbers, column by column.
void writeMatrix(JsonWriter& json, std::string_view key, const Mat4& matrix);
/// `min` and `max`, or null for an empty box.
void writeBox(JsonWriter& json, std::string_view key, const Box& box);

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

} // namespace scene::cli
