#include "libscene/edit/extract.h"

#include "libscene/edit/affine.h"
#include "libscene/edit/move.h"
#include "libscene/edit/placer.h"
#include "libscene/edit/survivors.h"
#include "libscene/edit/unused.h"
#include "libscene/query/ancestors.h"
#include "libscene/query/bounds.h"
#include "libscene/query/collect.h"

#include <algorithm>

namespace scene {
namespace {

struct Inherited {
    bool visible = true;
    bool selectable = true;
    bool hoverable = true;
    uint32_t mask = fullMask;
    bool operator==(const Inherited&) const = default;
};

/// Writes what each branch has from its ancestors on its own root, as does the next.
void settleVisibility(Scene& scene, std::span<const NodeId> branches) {
    Nodes& nodes = scene.nodes;
    const NodeChannels channels(scene);
    // An ancestor whose visibility is animated stays, and goes on deciding for itself.
    Lineage<Inherited> inherited(nodes, {}, [&](const Inherited& above, NodeId node) {
        const NodeTraits& traits = nodes.traits(node);
        return Inherited{above.visible && (traits.visible || channels.drives(node, Property::visibility)),
                         above.selectable && traits.selectable, above.hoverable && traits.hoverable,
                         above.mask & traits.mask};
    });
    for (const NodeId branch : branches) {
        const Inherited above = inherited.above(branch);
        if (above == Inherited())
            continue;
        NodeTraits& traits = nodes.editTraits(branch);
        traits.visible = traits.visible && above.visible;
        traits.selectable = traits.selectable && above.selectable;
        traits.hoverable = traits.hoverable && above.hoverable;
        traits.mask &= above.mask;
    }
}

void settleMaterials(Scene& scene, std::span<const NodeId> branches) {
    const std::vector<NodeId> givers = materialGivers(scene);
    if (givers.empty())
        return;
    const Order order(scene.nodes);
    for (const NodeId branch : branches) {
        const NodeId giver = givers[branch.index];
        const auto isHeir = [&](NodeId node) {
            const MeshId mesh = scene.nodes.mesh(node);
            return mesh && givers[node.index] == giver &&
                   std::ranges::any_of(scene.meshes[mesh].primitives, &Primitive::inherits);
        };
        if (giver && giver != branch && std::ranges::any_of(order.branch(branch), isHeir))
            scene.nodes.editTraits(branch).material = scene.nodes.traits(giver).material;
    }
}

void removeOtherStages(Scene& scene) {
    for (const StageId stage : scene.stages.ids())
        if (stage != scene.stage) {
            scene.stages.edit(stage).roots.clear();
            scene.stages.remove(stage);
        }
    if (scene.defaultStage || scene.stages.size() > 1)
        scene.defaultStage = scene.stage;
}

/// By node index: the joints and `skeleton`s of the skins in use.
std::vector<bool> skeletonNodes(const Scene& scene, std::span<const NodeId> branches) {
    std::vector<bool> marked(scene.nodes.size());
    if (scene.skins.empty())
        return marked;
    const Order order(scene.nodes);
    for (const Used<SkinId>& used : collectObjects(scene, branches).skins) {
        const Skin& skin = scene.skins[used.id];
        for (const NodeId joint : skin.joints)
            marked[joint.index] = true;
        if (const NodeId top = skin.skeleton ? skin.skeleton : commonAncestor(scene.nodes, order, skin.joints))
            marked[top.index] = true;
    }
    return marked;
}

/// Joints go on moving, since they bend the mesh.
void stopAncestors(Scene& scene, std::span<const NodeId> branches) {
    std::vector<bool> stopped(scene.nodes.size());
    for (const NodeId branch : branches)
        for (NodeId node = scene.nodes.parent(branch); node && !stopped[node.index]; node = scene.nodes.parent(node))
            stopped[node.index] = true;
    for (const Used<SkinId>& skin : collectObjects(scene, branches).skins)
        for (const NodeId joint : scene.skins[skin.id].joints)
            stopped[joint.index] = false;
    dropChannels(scene, [&](const Channel& channel) { return channel.movesNode() && stopped[channel.node.index]; });
}

/// Returns where the first branch stood.
Mat4 moveToOwnFrames(Scene& scene, std::span<const NodeId> branches) {
    Lineage<Mat4> worlds = restWorlds(scene.nodes);
    const auto worldOf = [&](NodeId node) { return worlds.above(node) * scene.nodes.local(node).matrix(); };
    const Mat4 first = worldOf(branches.front());
    std::vector<Move> moves;
    for (const NodeId branch : branches) {
        const std::optional<Mat4> localFromWorld = inverseOf(worldOf(branch));
        if (!localFromWorld)
            throw Error("node {} has no frame of its own, since a scale of zero flattens it; leave out --local",
                        scene.nodes.describe(branch));
        moves.push_back({branch, *localFromWorld});
    }
    stopAncestors(scene, branches);
    moveBranches(scene, moves);
    return first;
}

/// Removes the still, bare nodes at the top of each hierarchy. What they held becomes a root, in the same place.
void dissolveAncestors(Scene& scene, std::span<const NodeId> branches, std::span<const Fate> fates) {
    Nodes& nodes = scene.nodes;
    const NodeChannels channels(scene);
    const std::vector<bool> inSkeleton = skeletonNodes(scene, branches);
    Lineage<Mat4> worlds = restWorlds(nodes);
    std::vector<NodeId> dissolved;
    std::vector<Move> tops;
    std::vector<NodeId> pending = nodes.roots().toVector();
    std::ranges::reverse(pending);
    while (!pending.empty()) {
        const NodeId node = pending.back();
        pending.pop_back();
        if (fates[node.index] == Fate::whole || inSkeleton[node.index] || !channels.of(node).empty() ||
            nodes.traits(node).pin.holds(Dependency::presence)) {
            tops.push_back({node, worlds.above(node)});
            continue;
        }
        dissolved.push_back(node);
        for (NodeId child = nodes.lastChild(node); child; child = nodes.previousSibling(child))
            pending.push_back(child);
    }

    Placer placer(nodes, channels);
    for (const auto& [top, worldAbove] : tops) {
        nodes.link(top, {});
        placer.prepend(top, worldAbove);
    }
    std::for_each(dissolved.rbegin(), dissolved.rend(), [&](NodeId node) { nodes.remove(node); });
}

/// Rounding leaves a transform that is the identity only nearly.
void clearOwnTransforms(Scene& scene, std::span<const NodeId> branches) {
    const NodeChannels channels(scene);
    for (const NodeId branch : branches)
        if (!scene.nodes.parent(branch) && !channels.moves(branch))
            scene.nodes.setLocal(branch, {});
}

/// Returns where the new origin was.
Vec3 moveBottomCentreToOrigin(Scene& scene) {
    const std::vector<NodeId> roots = scene.nodes.roots().toVector();
    const Pose pose(scene);
    const Geometry geometry(pose);
    Box bounds = drawnBounds(geometry, roots);
    if (bounds.empty())
        bounds = drawnBounds(geometry, roots, {.showHidden = true});
    if (bounds.empty())
        return Vec3(0);
    const Vec3 foot(bounds.center().x, bounds.min.y, bounds.center().z);
    std::vector<Move> moves;
    for (const NodeId root : roots)
        moves.push_back({root, translationMatrix(-foot)});
    moveBranches(scene, moves);
    return foot;
}

} // namespace

Mat4 extractBranches(Scene& scene, std::span<const NodeId> branches, const ExtractOptions& options) {
    if (scene.stage && !std::ranges::equal(branches, scene.nodes.roots().toVector()) &&
        !scene.stages[scene.stage].emitters.empty())
        scene.stages.edit(scene.stage).emitters.clear();
    removeOtherStages(scene);
    settleVisibility(scene, branches);
    settleMaterials(scene, branches);
    // The siblings that a coverage range chose among are going.
    for (const NodeId branch : branches)
        if (scene.nodes.parent(branch) && scene.nodes.traits(branch).range != CoverageRange())
            scene.nodes.editTraits(branch).range = {};

    Mat4 worldFromResult = options.local && !branches.empty() ? moveToOwnFrames(scene, branches) : Mat4(1);
    const std::vector<Fate> fates = fatesKeeping(scene, branches);
    applyFates(scene, fates);
    dissolveAncestors(scene, branches, fates);
    if (options.local)
        clearOwnTransforms(scene, branches);
    if (options.center)
        worldFromResult *= translationMatrix(moveBottomCentreToOrigin(scene));
    removeUnused(scene);
    return worldFromResult;
}

} // namespace scene
