#include "formats/gltf/link.h"

#include "formats/gltf/layout.h"
#include "libscene/base/limits.h"
#include "libscene/query/collect.h"
#include "libscene/query/order.h"

#include <algorithm>

namespace scene::gltf {
namespace {

/// How often each node is reached, up to just past the limit: shared detail levels multiply. Peels off, in turn, the
/// nodes that no remaining node has as a child or a level, and refuses what stays, which hangs from a cycle.
std::vector<uint32_t> countUses(const Nodes& nodes) {
    std::vector<uint32_t> users(nodes.size());
    for (const NodeId node : nodes.ids()) {
        users[node.index] += nodes.parent(node) ? 1 : 0;
        for (const NodeId level : nodes.traits(node).levels)
            ++users[level.index];
    }
    std::vector<NodeId> free;
    std::vector<uint32_t> uses(nodes.size());
    for (const NodeId node : nodes.ids()) {
        if (users[node.index] == 0) {
            free.push_back(node);
            uses[node.index] = 1;
        }
    }
    const auto release = [&](NodeId node, NodeId user) {
        uses[node.index] = std::min<uint32_t>(uses[node.index] + uses[user.index], limits::expandedNodes + 1);
        if (--users[node.index] == 0)
            free.push_back(node);
    };
    while (!free.empty()) {
        const NodeId node = free.back();
        free.pop_back();
        for (const NodeId child : nodes.children(node))
            release(child, node);
        for (const NodeId level : nodes.traits(node).levels)
            release(level, node);
    }
    const auto stuck = std::find_if(users.begin(), users.end(), [](uint32_t count) { return count > 0; });
    if (stuck == users.end())
        return uses;
    const Order namesPlainCycles(nodes);
    throw Error("node {} is part of its own detail levels, in a cycle", nodes.describe(NodeId(stuck - users.begin())));
}

/// Shared levels, instances and meshes multiply one another, so that a few of each can stand for billions of shapes.
void refuseExplosions(const Scene& scene, std::span<const uint32_t> uses) {
    const Nodes& nodes = scene.nodes;
    const size_t mostInstances = limits::expansionOf(storedBytes(scene)) / sizeof(Mat4);
    size_t instances = 0;
    double expanded = 0;
    for (const NodeId node : nodes.ids()) {
        const size_t copies = copyCount(scene, node);
        if (!nodes.traits(node).instances.empty() && (instances += copies) > mostInstances)
            throw Error(Code::pastLimit, "node {}: its instances pass the limit of {} for a file of this size",
                        nodes.describe(node), mostInstances);
        const size_t parts = nodes.mesh(node) ? scene.meshes[nodes.mesh(node)].primitives.size() : 0;
        expanded += uses[node.index] * std::max(1.0, static_cast<double>(copies) * static_cast<double>(parts));
        if (expanded > limits::expandedNodes)
            throw Error(Code::pastLimit,
                        "node {}: shared detail levels, instances and meshes expand past the limit of {} nodes",
                        nodes.describe(node), limits::expandedNodes);
    }
}

void checkRoots(const Scene& scene) {
    for (const StageId stage : scene.stages.ids())
        for (const NodeId root : scene.stages[stage].roots)
            if (const NodeId parent = scene.nodes.parent(root))
                throw Error(At("/scenes/{}", stage.index), "node {} is listed as a root, but is a child of {}",
                            scene.nodes.describe(root), scene.nodes.describe(parent));
}

/// Without stages, every hierarchy that is not a detail level counts.
void stageLooseNodes(Nodes& nodes) {
    std::vector<bool> isLevel(nodes.size());
    for (const NodeId node : nodes.ids())
        for (const NodeId level : nodes.traits(node).levels)
            isLevel[level.index] = true;
    for (const NodeId node : nodes.ids())
        if (!nodes.parent(node) && !isLevel[node.index])
            nodes.link(node, {});
}

} // namespace

void linkHierarchy(Scene& scene, std::span<const std::vector<std::pair<NodeId, NodeId>>> children) {
    Nodes& nodes = scene.nodes;
    for (const auto& piece : children) {
        for (const auto& [parent, child] : piece) {
            if (const NodeId other = nodes.parent(child))
                throw Error("node {} has two parents, {} and {}", nodes.describe(child), nodes.describe(other),
                            nodes.describe(parent));
            nodes.link(child, parent);
        }
    }
    refuseExplosions(scene, countUses(nodes));
    checkRoots(scene);
    if (scene.stages.empty())
        stageLooseNodes(nodes);
    else
        selectStage(scene, scene.defaultStage ? scene.defaultStage : StageId(0));
    nodes.markUnchanged();
}

} // namespace scene::gltf
