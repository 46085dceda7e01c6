#include "libscene/edit/reparent.h"

#include "libscene/edit/affine.h"
#include "libscene/edit/frames.h"
#include "libscene/edit/inherit.h"
#include "libscene/edit/skeletons.h"
#include "libscene/edit/unshare.h"

#include <algorithm>

namespace scene {
namespace {

std::vector<NodeId> parentsOf(const Nodes& nodes, std::span<const NodeId> branches) {
    std::vector<NodeId> parents(branches.size());
    std::ranges::transform(branches, parents.begin(), [&](NodeId branch) { return nodes.parent(branch); });
    return parents;
}

std::vector<NodeId> with(std::vector<NodeId> nodes, NodeId another) {
    nodes.push_back(another);
    return nodes;
}

void refuseCycle(const Nodes& nodes, const Order& order, std::span<const NodeId> branches, NodeId parent) {
    for (const NodeId branch : branches)
        if (parent && order.contains(branch, parent))
            throw Error("node {} cannot go under {}", nodes.describe(branch),
                        branch == parent ? "itself" : "its own descendant " + nodes.describe(parent));
}

void linkInFrames(Scene& scene, std::span<const NodeId> branches, NodeId parent, NodeId top, Keep keep) {
    NodeChannels channels(scene);
    Frames frames(scene, channels, parent, top, keep == Keep::world);
    std::vector<Frame> places(branches.size());
    std::ranges::transform(branches, places.begin(), [&](NodeId branch) { return frames.above(branch); });

    Placer placer(scene.nodes, channels);
    for (size_t index = 0; index < branches.size(); ++index) {
        scene.nodes.link(branches[index], places[index].holder);
        placer.prepend(branches[index], places[index].offset);
    }
}

void applyMatrices(Scene& scene, NodeId group, std::span<const NodeId> children, std::span<const Mat4> matrices) {
    const Mat4 worldFromGroup = restWorlds(scene.nodes).above(group);
    const std::optional<Mat4> groupFromWorld = inverseOf(worldFromGroup);
    if (!groupFromWorld)
        throw Error("matrices cannot be applied in {}, since a node above it has a scale of zero",
                    scene.nodes.describe(group));
    std::vector<Move> moves;
    for (size_t index = 0; index < matrices.size(); ++index)
        moves.push_back({children[index], changeInSpace(matrices[index], *groupFromWorld, worldFromGroup)});
    moveBranches(scene, moves);
}

} // namespace

void reparentBranches(Scene& scene, std::span<const NodeId> branches, NodeId parent, Keep keep) {
    Nodes& nodes = scene.nodes;
    const std::vector<NodeId> formerParents = parentsOf(nodes, branches);
    const Order order(nodes);
    refuseCycle(nodes, order, branches, parent);
    const NodeId top = commonAncestor(nodes, order, with(formerParents, parent));

    unshare(scene, branches);
    if (parent)
        unshare(scene, std::array{parent});
    if (keep == Keep::local)
        for (const NodeId branch : branches)
            nodes.link(branch, parent);
    else
        linkInFrames(scene, branches, parent, top, keep);
    removeIdleHelpers(nodes, formerParents);
    mendSkeletons(scene, branches);
    updateMaterialInheritance(scene);
}

NodeId groupBranches(Scene& scene, std::span<const NodeId> branches, const GroupOptions& options) {
    Nodes& nodes = scene.nodes;
    if (options.matrices.size() > branches.size())
        throw Error("there are more matrices ({}) than branches to group ({})", options.matrices.size(),
                    branches.size());
    unshare(scene, branches);
    const NodeId ancestor = commonAncestor(nodes, Order(nodes), parentsOf(nodes, branches));
    const bool startsWithChild = !branches.empty() && nodes.parent(branches.front()) == ancestor;
    const NodeId group = nodes.add(options.name);
    nodes.link(group, ancestor, startsWithChild ? branches.front() : NodeId());
    reparentBranches(scene, branches, group, options.keep);
    if (!options.matrices.empty())
        applyMatrices(scene, group, branches, options.matrices);
    return group;
}

} // namespace scene
