#include "libscene/edit/unshare.h"

#include "libscene/edit/channels.h"
#include "libscene/edit/copies.h"
#include "libscene/query/collect.h"

#include <algorithm>
#include <numeric>

namespace scene {
namespace {

/// Hierarchies that are tied to each other by a skin or a detail level, and so can only be copied together.
class Families {
public:
    explicit Families(const Scene& scene) : heads_(scene.nodes.size()) {
        std::iota(heads_.begin(), heads_.end(), 0);
        for (const SkinId skin : scene.skins.ids())
            for (const NodeId joint : scene.skins[skin].joints)
                join(joint, scene.skins[skin].joints.front());
        for (const NodeId node : scene.nodes.ids())
            if (!scene.nodes.removed(node))
                joinRelatives(scene, node);
    }

    uint32_t of(NodeId node) {
        uint32_t head = node.index;
        while (heads_[head] != head) {
            heads_[head] = heads_[heads_[head]];
            head = heads_[head];
        }
        return head;
    }

private:
    void join(NodeId node, NodeId other) {
        const uint32_t head = of(other);
        heads_[of(node)] = head;
    }

    void joinRelatives(const Scene& scene, NodeId node) {
        const NodeTraits& traits = scene.nodes.traits(node);
        if (const NodeId parent = scene.nodes.parent(node))
            join(node, parent);
        for (const NodeId level : traits.levels)
            join(level, node);
        if (traits.skin && !scene.skins[traits.skin].joints.empty())
            join(node, scene.skins[traits.skin].joints.front());
    }

    std::vector<uint32_t> heads_;
};

std::vector<StageId> otherStages(const Scene& scene) {
    std::vector<StageId> others;
    for (const StageId stage : scene.stages.ids())
        if (stage != scene.stage && !scene.stages.removed(stage))
            others.push_back(stage);
    return others;
}

/// Those of `theirs` that the current stage also uses, in a family with one of `edited`.
std::vector<NodeId> sharedNodes(const Scene& scene, std::vector<NodeId> theirs, std::span<const NodeId> edited) {
    Families families(scene);
    std::vector<bool> affected(scene.nodes.size());
    for (const NodeId node : edited)
        affected[families.of(node)] = true;
    std::vector<bool> ours(scene.nodes.size());
    for (const NodeId node : collectNodes(scene.nodes, scene.nodes.roots().toVector()))
        ours[node.index] = true;
    std::erase_if(theirs, [&](NodeId node) { return !ours[node.index] || !affected[families.of(node)]; });
    return theirs;
}

/// Parents come before their children in `originals`.
Copies copyNodes(Scene& scene, std::span<const NodeId> originals) {
    NodeChannels channels(scene);
    Copies copies;
    for (const NodeId original : originals) {
        const NodeId copy = scene.nodes.addCopy(scene.nodes, original);
        copies.add(original, copy);
        channels.copyAll(original, copy);
        if (const NodeId parent = scene.nodes.parent(original); copies.has(parent))
            scene.nodes.link(copy, copies.of(parent));
    }
    return copies;
}

std::vector<NodeId> redirected(std::vector<NodeId> nodes, const Copies& copies) {
    for (NodeId& node : nodes)
        node = copies.of(node);
    return nodes;
}

} // namespace

void unshare(Scene& scene, std::span<const NodeId> nodes) {
    const std::vector<StageId> others = otherStages(scene);
    if (others.empty() || nodes.empty())
        return;
    std::vector<NodeId> theirRoots;
    for (const StageId stage : others)
        std::ranges::copy(scene.stages[stage].roots, std::back_inserter(theirRoots));
    const std::vector<NodeId> theirs = collectNodes(scene.nodes, theirRoots);

    Copies copies = copyNodes(scene, sharedNodes(scene, theirs, nodes));
    for (const NodeId node : redirected(theirs, copies)) {
        copies.rebind(scene, node);
        if (auto levels = redirected(scene.nodes.traits(node).levels, copies);
            levels != scene.nodes.traits(node).levels)
            scene.nodes.editTraits(node).levels = std::move(levels);
    }
    for (const StageId stage : others)
        if (auto roots = redirected(scene.stages[stage].roots, copies); roots != scene.stages[stage].roots)
            scene.stages.edit(stage).roots = std::move(roots);
}

} // namespace scene
