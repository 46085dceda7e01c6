#include "libscene/core/nodes.h"

#include "libscene/base/error.h"

#include <algorithm>

namespace scene {

const NodeTraits Nodes::noTraits;

NodeColumns::NodeColumns(size_t count) {
    // Spare room costs only address space, and saves copying every node when an edit adds a few.
    const auto fill = [count](auto&... columns) { ((columns.reserve(count + count / 4), columns.resize(count)), ...); };
    fill(names, locals, meshes, traits, sources);
}

std::vector<NodeId> Nodes::Siblings::toVector() const {
    std::vector<NodeId> nodes;
    for (const NodeId node : *this)
        nodes.push_back(node);
    return nodes;
}

Nodes::Nodes(NodeColumns columns)
    : columns_(std::move(columns)), links_(columns_.names.size()), states_(links_.size(), RowState::unchanged) {}

void Nodes::reserve(size_t count) {
    // Growing by a share keeps many small reservations linear.
    const size_t room = std::max(count, size() + size() / 2);
    const auto reserveAll = [&](auto&... columns) { (columns.reserve(count > columns.capacity() ? room : 0), ...); };
    reserveAll(columns_.names, columns_.locals, columns_.meshes, columns_.traits, columns_.sources, links_, states_);
}

std::string Nodes::describe(NodeId node) const {
    return name(node).empty() ? fmt::format("#{}", node.index) : fmt::format("'{}' (#{})", name(node), node.index);
}

NodeId Nodes::add(std::string name, const Transform& local, MeshId mesh) {
    columns_.names.push_back(std::move(name));
    columns_.locals.push_back(local);
    columns_.meshes.push_back(mesh);
    columns_.traits.emplace_back();
    columns_.sources.emplace_back();
    links_.emplace_back();
    states_.push_back(RowState::edited);
    usesChanged_ = true;
    linkRevision_.advance();
    revision_.advance();
    return NodeId(size() - 1);
}

NodeId Nodes::addCopy(const Nodes& from, NodeId node) {
    const NodeId copy = add(from.name(node), from.local(node), from.mesh(node));
    columns_.traits.back() = from.columns_.traits[node.index];
    columns_.sources.back() = from.source(node);
    return copy;
}

void Nodes::link(NodeId node, NodeId parent, NodeId before) {
    if (before == node)
        before = nextSibling(node);
    unlink(node);
    Ends& list = listOf(parent);
    Links& links = links_[node.index];
    links.parent = parent;
    links.next = before;
    links.previous = before ? previousSibling(before) : list.last;
    (links.previous ? links_[links.previous.index].next : list.first) = node;
    (before ? links_[before.index].previous : list.last) = node;
    touch(parent);
    linkRevision_.advance();
}

void Nodes::unlink(NodeId node) {
    if (loose(node))
        return;
    Links& links = links_[node.index];
    Ends& list = listOf(links.parent);
    (links.previous ? links_[links.previous.index].next : list.first) = links.next;
    (links.next ? links_[links.next.index].previous : list.last) = links.previous;
    touch(links.parent);
    linkRevision_.advance();
    links.parent = links.previous = links.next = NodeId();
}

void Nodes::remove(NodeId node) {
    unlink(node);
    states_[node.index] = RowState::removed;
    usesChanged_ = true;
    linkRevision_.advance();
    revision_.advance();
}

void Nodes::setName(NodeId node, std::string name) {
    columns_.names[node.index] = std::move(name);
    touch(node);
}

void Nodes::setLocal(NodeId node, const Transform& local) {
    columns_.locals[node.index] = local;
    touch(node);
}

void Nodes::setMesh(NodeId node, MeshId mesh) {
    columns_.meshes[node.index] = mesh;
    usesChanged_ = true;
    touch(node);
}

NodeTraits& Nodes::ownTraits(NodeId node) {
    std::shared_ptr<NodeTraits>& own = columns_.traits[node.index];
    if (own.use_count() != 1)
        own = std::make_shared<NodeTraits>(traits(node));
    return *own;
}

NodeTraits& Nodes::editTraits(NodeId node) {
    usesChanged_ = true;
    touch(node);
    return ownTraits(node);
}

Pin& Nodes::editPin(NodeId node) {
    revision_.advance();
    return ownTraits(node).pin;
}

void Nodes::makeBare(NodeId node) {
    setMesh(node, {});
    columns_.traits[node.index] = nullptr;
}

void Nodes::markUnchanged() {
    std::fill(states_.begin(), states_.end(), RowState::unchanged);
}

void Nodes::touch(NodeId node) {
    if (node && !removed(node))
        states_[node.index] = RowState::edited;
    revision_.advance();
}

void linkFromParents(Nodes& nodes, std::span<const NodeId> parents) {
    if (parents.size() > nodes.size())
        throw Error("{} parents were given for {} nodes", parents.size(), nodes.size());
    // Each climb marks its path with where it began, and stops at any mark, so that every node is passed once.
    std::vector<NodeId> climbedFrom(parents.size());
    for (const NodeId start : IdRange<NodeId>{parents.size()}) {
        if (parents[start.index] && parents[start.index].index >= nodes.size())
            throw Error("node {}: its parent #{} does not exist", nodes.describe(start), parents[start.index].index);
        NodeId node = start;
        for (; node.index < parents.size() && !climbedFrom[node.index]; node = parents[node.index])
            climbedFrom[node.index] = start;
        if (node.index < parents.size() && climbedFrom[node.index] == start)
            throw Error("node {} is its own ancestor", nodes.describe(node));
    }
    for (const NodeId node : IdRange<NodeId>{parents.size()})
        nodes.link(node, parents[node.index]);
}

} // namespace scene
