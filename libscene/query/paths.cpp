#include "libscene/query/paths.h"

#include <fmt/format.h>

namespace scene {
namespace {

constexpr uint32_t longPath = 32;
constexpr size_t affordableSteps = 10'000'000;

size_t stepsInLongPaths(const Order& order, std::span<const NodeId> nodes) {
    size_t steps = 0;
    for (const NodeId node : nodes)
        steps += order.depth(node) > longPath ? order.depth(node) : 0;
    return steps;
}

} // namespace

Paths::Paths(const Nodes& nodes, const Order& order, std::span<const NodeId> wanted)
    : nodes_(nodes), order_(order), shorten_(stepsInLongPaths(order, wanted) > affordableSteps) {}

std::string Paths::of(NodeId node) const {
    if (shorten_ && order_.depth(node) > longPath)
        return fmt::format("/{}/**/{}", labelOf(nodes_, order_.root(node)), labelOf(nodes_, node));
    return pathOf(nodes_, node);
}

std::string labelOf(const Nodes& nodes, NodeId node) {
    return nodes.name(node).empty() ? fmt::format("#{}", node.index) : nodes.name(node);
}

} // namespace scene
