#include "libscene/edit/unshare.h"

#include "libscene/edit/channels.h"
#include "libscene/edit/copies.h"
#include "libscene/mesh/disjoint_sets.h"
#include "libscene/query/collect.h"

#include <algorithm>
#include <map>
#include <unordered_set>

namespace scene {
namespace {

/// Hierarchies that are tied to each other by a skin or a detail level, and so can only be copied together.
DisjointSets familiesOf(const Scene& scene) {
    DisjointSets families(scene.nodes.size());
    for (const SkinId skin : scene.skins.ids())
        for (const NodeId joint : scene.skins[skin].joints)
            families.join(joint.index, scene.skins[skin].joints.front().index);
    for (const NodeId node : scene.nodes.ids()) {
        if (scene.nodes.removed(node))
            continue;
        const NodeTraits& traits = scene.nodes.traits(node);
        if (const NodeId parent = scene.nodes.parent(node))
            families.join(node.index, parent.index);
        for (const NodeId level : traits.levels)
            families.join(level.index, node.index);
        if (traits.skin && !scene.skins[traits.skin].joints.empty())
            families.join(node.index, scene.skins[traits.skin].joints.front().index);
    }
    return families;
}

std::vector<StageId> otherStages(const Scene& scene) {
    std::vector<StageId> others;
    for (const StageId stage : scene.stages.ids())
        if (stage != scene.stage && !scene.stages.removed(stage))
            others.push_back(stage);
    return others;
}

/// Those of `theirs` that the current stage also uses, in a family with one of `edited`.
std::vector<NodeId> sharedNodes(const Scene& scene, std::vector<NodeId> theirs, std::span<const NodeId> edited) {
    DisjointSets families = familiesOf(scene);
    std::vector<bool> affected(scene.nodes.size());
    for (const NodeId node : edited)
        affected[families.find(node.index)] = true;
    std::vector<bool> ours(scene.nodes.size());
    for (const NodeId node : collectNodes(scene.nodes, scene.nodes.roots().toVector()))
        ours[node.index] = true;
    std::erase_if(theirs, [&](NodeId node) { return !ours[node.index] || !affected[families.find(node.index)]; });
    return theirs;
}

/// Parents come before their children in `originals`.
Copies copyNodes(Scene& scene, NodeChannels& channels, std::span<const NodeId> originals) {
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

/// A loose copy of a branch, which shares the detail levels in it.
NodeId copyBranch(Scene& scene, NodeChannels& channels, NodeId root) {
    std::vector<NodeId> originals{root};
    for (size_t next = 0; next < originals.size(); ++next)
        for (const NodeId child : scene.nodes.children(originals[next]))
            originals.push_back(child);
    Copies copies = copyNodes(scene, channels, originals);
    for (const NodeId original : originals)
        copies.rebind(scene, copies.of(original));
    return copies.of(root);
}

bool hasLevels(const Nodes& nodes) {
    for (const NodeId node : nodes.ids())
        if (!nodes.traits(node).levels.empty())
            return true;
    return false;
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

    NodeChannels channels(scene);
    Copies copies = copyNodes(scene, channels, sharedNodes(scene, theirs, nodes));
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

void unshareBranches(Scene& scene, std::span<const NodeId> branches) {
    unshare(scene, branches);
    const std::unordered_set<NodeId> tops(branches.begin(), branches.end());
    separateLevels(scene, [&](uint32_t inside, NodeId node) { return tops.contains(node) ? 1 : inside; });
}

void separateLevels(Scene& scene, const KeyStep& keyOf) {
    Nodes& nodes = scene.nodes;
    if (!hasLevels(nodes))
        return;
    NodeChannels channels(scene);
    // For each level, the node that serves each key. The first key that is met keeps the level itself.
    std::unordered_map<NodeId, std::map<uint32_t, NodeId>> versions;
    std::vector<std::pair<NodeId, uint32_t>> pending;
    for (const NodeId root : allHierarchies(scene))
        pending.emplace_back(root, keyOf(0, root));
    while (!pending.empty()) {
        const auto [node, key] = pending.back();
        pending.pop_back();
        for (const NodeId child : nodes.children(node))
            pending.emplace_back(child, keyOf(key, child));
        std::vector<NodeId> levels = nodes.traits(node).levels;
        for (NodeId& level : levels) {
            std::map<uint32_t, NodeId>& byKey = versions[level];
            const auto [version, isNew] = byKey.emplace(keyOf(key, level), level);
            if (isNew && byKey.size() > 1)
                version->second = copyBranch(scene, channels, level);
            if (isNew)
                pending.emplace_back(version->second, version->first);
            level = version->second;
        }
        if (levels != nodes.traits(node).levels)
            nodes.editTraits(node).levels = std::move(levels);
    }
}

} // namespace scene
