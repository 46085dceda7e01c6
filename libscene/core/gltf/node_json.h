#pragma once

#include "libscene/core/gltf/fields.h"

// Between nodes and their JSON. A file may hold millions, so the common ones take a short path.
namespace scene::gltf {

/// One node as its JSON has it. Reusing a row saves its allocations.
struct NodeRow {
    std::string name;
    Transform local;
    MeshId mesh;
    std::vector<NodeId> children;
    /// Null if the other fields tell all.
    std::shared_ptr<NodeTraits> traits;
};

/// Throws Error, starting with the place in the object.
void readNode(const Json& object, const Context& context, NodeRow& row);

/// Moves all but the children into one row of the columns.
void storeNode(NodeRow& row, NodeColumns& columns, size_t index);

/// Appends the JSON of a node without traits.
void writePlainNode(JsonWriter& json, std::string_view name, const Transform& local, MeshId mesh,
                    std::span<const NodeId> children);

/// The node's text as it is now: its source if it is unchanged, and else `scratch`.
std::string_view nodeText(const Nodes& nodes, NodeId node, const Context& context, std::string& scratch);

} // namespace scene::gltf
