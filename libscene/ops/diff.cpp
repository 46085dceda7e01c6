#include "libscene/ops/diff.h"

#include "libscene/ops/diff/compare.h"
#include "libscene/query/paths.h"

#include <array>

namespace scene {
namespace {

using gltf::Kind;
using gltf::ObjectChange;

std::string_view typeOf(Kind kind) {
    constexpr std::array<std::string_view, 18> words{"scene",  "node",  "mesh",      "material", "texture",  "sampler",
                                                     "image",  "skin",  "animation", "camera",   "accessor", "view",
                                                     "buffer", "light", "variant",   "sound",    "source",   "audio"};
    if (kind == Kind::root)
        return "file";
    return kind < Kind::packet ? words.at(static_cast<size_t>(kind)) : "metadata";
}

/// The differences that are told in terms of one of the two scenes.
class View {
public:
    View(const Scene& whole, std::span<const ObjectChange> changes, Change lone)
        : scene(whole), order(scene.nodes), paths(scene.nodes, order, nodesOf(changes, lone)),
          alone_(scene.nodes.size()) {
        for (const auto& [change, object, what] : changes)
            if (object.kind == Kind::node && change == lone)
                alone_[object.index] = true;
    }

    /// Whether the node and its parent are both in this scene alone, so that the parent's entry tells of it.
    bool followsParent(NodeId node) const {
        const NodeId parent = scene.nodes.parent(node);
        return alone_[node.index] && parent && alone_[parent.index];
    }

    const Scene& scene;
    const Order order;
    const Paths paths;

private:
    static std::vector<NodeId> nodesOf(std::span<const ObjectChange> changes, Change lone) {
        std::vector<NodeId> nodes;
        for (const auto& [change, object, what] : changes)
            if (object.kind == Kind::node && (change == Change::removed) == (lone == Change::removed))
                nodes.emplace_back(object.index);
        return nodes;
    }

    std::vector<bool> alone_;
};

} // namespace

std::vector<Difference> diff(const Scene& before, const Scene& after, const DiffOptions& options) {
    std::vector<ObjectChange> changes = gltf::compareObjects(before, after);
    const View old(before, changes, Change::removed);
    const View now(after, changes, Change::added);
    std::vector<Difference> differences;
    for (auto& [change, object, what] : changes) {
        const View& view = change == Change::removed ? old : now;
        const NodeId node = object.kind == Kind::node ? NodeId(object.index) : NodeId();
        if (node && options.branchRootsOnly && view.followsParent(node))
            continue;
        const size_t branchNodes = node && what.empty() ? view.order.branch(node).size() : 0;
        differences.push_back({change, typeOf(object.kind), object.index, std::string(gltf::nameOf(view.scene, object)),
                               std::move(what), node ? view.paths.of(node) : "", branchNodes});
    }
    return differences;
}

} // namespace scene
