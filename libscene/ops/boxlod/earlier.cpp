#include "libscene/ops/boxlod/earlier.h"

#include "libscene/edit/remove.h"
#include "libscene/query/animation.h"
#include "libscene/query/order.h"

#include <algorithm>

namespace scene::boxlod {
namespace {

bool isLevel(const Nodes& nodes, NodeId node) {
    return node && nodes.traits(node).madeBy == levelMark;
}

bool hasLevels(const Nodes& nodes) {
    for (const NodeId node : nodes.ids())
        if (isLevel(nodes, node))
            return true;
    return false;
}

/// The nodes at, below or above `branches`.
std::vector<NodeId> relatives(const Nodes& nodes, std::span<const NodeId> branches) {
    const Order order(nodes);
    std::vector<NodeId> found;
    std::vector<bool> climbed(nodes.size());
    for (const NodeId branch : branches) {
        found.insert(found.end(), order.branch(branch).begin(), order.branch(branch).end());
        for (NodeId above = nodes.parent(branch); above && !climbed[above.index]; above = nodes.parent(above)) {
            climbed[above.index] = true;
            found.push_back(above);
        }
    }
    return found;
}

/// Adds the levels of `host` to `levels`, and leaves it as it was before it had them.
void releaseLevels(Nodes& nodes, NodeId host, std::vector<NodeId>& levels) {
    if (const std::vector<NodeId> own = nodes.traits(host).levels; !own.empty() && isLevel(nodes, own.front())) {
        levels.insert(levels.end(), own.begin(), own.end());
        nodes.editTraits(host).levels.clear();
        nodes.editTraits(host).levelCoverage.clear();
    }
    const std::string suffix = levelName("", 0);
    const std::string name = nodes.name(host);
    if (isLevel(nodes, host) || !isLevel(nodes, nodes.nextSibling(host)) || !name.ends_with(suffix))
        return;
    nodes.setName(host, name.substr(0, name.size() - suffix.size()));
    for (NodeId level = nodes.nextSibling(host); isLevel(nodes, level); level = nodes.nextSibling(level))
        levels.push_back(level);
}

/// A group that a later edit has moved or given something to carry must stay.
bool isIdleGroup(const Nodes& nodes, NodeId node) {
    return nodes.traits(node).madeBy == groupMark &&
           nodes.traits(node) == NodeTraits{.madeBy = std::string(groupMark)} && !nodes.mesh(node) &&
           nodes.local(node).matrix() == Mat4(1);
}

} // namespace

std::string levelName(std::string_view base, size_t level) {
    return fmt::format("{}_LOD{}", base, level);
}

std::vector<NodeId> removeEarlierLevels(Scene& scene, std::span<const NodeId> branches) {
    Nodes& nodes = scene.nodes;
    std::vector<NodeId> remaining(branches.begin(), branches.end());
    if (!hasLevels(nodes))
        return remaining;
    const std::vector<NodeId> related = relatives(nodes, branches);
    std::vector<NodeId> levels;
    for (const NodeId node : related)
        releaseLevels(nodes, node, levels);
    // Only what is on the stage can be taken off it.
    for (const NodeId level : levels)
        nodes.link(level, {});
    removeBranches(scene, levels);
    std::erase_if(remaining, [&](NodeId branch) { return nodes.removed(branch) || isLevel(nodes, branch); });

    std::vector<bool> staying = movingNodes(scene);
    for (const NodeId branch : remaining)
        staying[branch.index] = true;
    for (const NodeId node : related) {
        if (nodes.removed(node) || staying[node.index] || !isIdleGroup(nodes, node))
            continue;
        for (const NodeId child : nodes.children(node).toVector())
            nodes.link(child, nodes.parent(node), node);
        nodes.remove(node);
    }
    return remaining;
}

} // namespace scene::boxlod
