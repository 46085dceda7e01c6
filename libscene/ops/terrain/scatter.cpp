#include "libscene/base/limits.h"
#include "libscene/edit/copies.h"
#include "libscene/edit/unshare.h"
#include "libscene/ops/terrain.h"
#include "libscene/query/order.h"

#include <unordered_set>

namespace scene {
namespace {

/// All that is copied for each placement.
struct Model {
    /// Parents before their children, the root first.
    std::vector<NodeId> nodes;
    std::vector<std::pair<AnimationId, Channel>> channels;
};

Model modelOf(const Scene& scene, NodeId root) {
    const Order order(scene.nodes);
    Model model;
    std::unordered_set<NodeId> taken;
    std::vector<NodeId> roots{root};
    for (size_t next = 0; next < roots.size(); ++next) {
        for (const NodeId node : order.branch(roots[next])) {
            if (!taken.insert(node).second)
                break;
            model.nodes.push_back(node);
            const std::vector<NodeId>& levels = scene.nodes.traits(node).levels;
            roots.insert(roots.end(), levels.begin(), levels.end());
        }
    }
    for (const AnimationId animation : scene.animations.ids())
        for (const Channel& channel : scene.animations[animation].channels)
            if (taken.contains(channel.node))
                model.channels.emplace_back(animation, channel);
    return model;
}

NodeId addCopy(Scene& scene, const Model& model) {
    Nodes& nodes = scene.nodes;
    Copies copies;
    for (const NodeId node : model.nodes)
        copies.add(node, nodes.addCopy(nodes, node));
    for (const NodeId node : model.nodes) {
        const NodeId copy = copies.of(node);
        if (const NodeId parent = nodes.parent(node); copies.has(parent))
            nodes.link(copy, copies.of(parent));
        if (!nodes.traits(node).levels.empty())
            for (NodeId& level : nodes.editTraits(copy).levels)
                level = copies.of(level);
        copies.rebind(scene, copy);
    }
    for (auto [animation, channel] : model.channels) {
        channel.node = copies.of(channel.node);
        scene.animations.edit(animation).channels.push_back(std::move(channel));
    }
    return copies.of(model.nodes.front());
}

} // namespace

void scatterOnTerrain(Scene& scene, const Terrain& terrain, std::span<const Placement> placements,
                      const AlignOptions& options) {
    if (placements.empty())
        throw Error("there are no points to put the model at");
    if (placements.size() * (scene.nodes.size() + 1) > limits::expandedNodes)
        throw Error(Code::pastLimit, "{} copies of {} nodes would pass the limit of {} nodes", placements.size(),
                    scene.nodes.size(), limits::expandedNodes);
    const std::vector<NodeId> parts = scene.nodes.roots().toVector();
    unshare(scene, parts);
    std::vector<NodeId> roots{scene.nodes.add()};
    for (const NodeId part : parts)
        scene.nodes.link(part, roots.front());
    const Model model = modelOf(scene, roots.front());
    while (roots.size() < placements.size())
        roots.push_back(addCopy(scene, model));
    for (size_t copy = 0; copy < placements.size(); ++copy) {
        scene.nodes.setName(roots[copy], placements[copy].name);
        scene.nodes.setLocal(roots[copy], Transform(placements[copy].transform));
        scene.nodes.link(roots[copy], {});
        if (!placements[copy].extras.empty())
            scene.nodes.editTraits(roots[copy]).extras = placements[copy].extras;
    }
    placeOnTerrain(scene, terrain, {std::move(roots)}, {options, ObjectUp::y, OnMiss::keep});
}

} // namespace scene
