#include "libscene/edit/skeletons.h"

#include "libscene/edit/copies.h"
#include "libscene/edit/placer.h"
#include "libscene/query/ancestors.h"
#include "libscene/query/animation.h"
#include "libscene/query/collect.h"

#include <algorithm>
#include <bit>
#include <map>
#include <set>

namespace scene {
namespace {

/// One of the distinct changes; none for what stays where it is.
using ChangeId = Id<struct Change>;

class Planner {
public:
    Planner(const Scene& scene, std::span<const Move> moves)
        : scene_(scene), nodes_(scene.nodes), order_(nodes_), changeOf_(nodes_.size()), claims_(nodes_.size()),
          handles_(nodes_.size()) {
        const std::vector<NodeId> staged = collectNodes(nodes_, nodes_.roots().toVector());
        spreadChanges(moves, staged);
        findHandles(staged);
        claimJoints(staged);
    }

    SkeletonPlan plan() const {
        SkeletonPlan result;
        for (const auto& [change, strays] : strays_) {
            const std::vector<NodeId> tops = independentBranches(order_, strays.joints);
            if (std::ranges::all_of(tops, [&, id = change](NodeId top) { return servesOnly(top, id); }))
                for (const NodeId top : tops)
                    result.moves.push_back({top, changes_[change.index]});
            else
                result.rebindings.push_back({strays.skinned, changes_[change.index]});
        }
        return result;
    }

private:
    /// The change that the skins of a joint want for it.
    struct Claim {
        std::optional<ChangeId> change;
        bool disputed = false;
    };
    /// Skinned nodes, and the handles of the joints that their change leaves behind.
    struct Strays {
        std::vector<NodeId> skinned;
        std::vector<NodeId> joints;
    };

    void spreadChanges(std::span<const Move> moves, std::span<const NodeId> staged) {
        std::map<std::array<double, 16>, ChangeId> ids;
        for (const Move& move : moves) {
            const auto [entry, isNew] = ids.emplace(std::bit_cast<std::array<double, 16>>(move.change), ids.size());
            if (isNew)
                changes_.push_back(move.change);
            changeOf_[move.branch.index] = entry->second;
        }
        for (const NodeId node : staged) {
            if (!changeOf_[node.index] && nodes_.parent(node))
                changeOf_[node.index] = changeOf_[nodes_.parent(node).index];
            for (const NodeId level : nodes_.traits(node).levels)
                changeOf_[level.index] = changeOf_[node.index];
        }
    }

    void findHandles(std::span<const NodeId> staged) {
        const std::vector<bool> moving = movingNodes(scene_);
        for (const NodeId node : staged) {
            const NodeId above = nodes_.parent(node) ? handles_[nodes_.parent(node).index] : NodeId();
            handles_[node.index] = !above && moving[node.index] ? node : above;
        }
    }

    void claimJoints(std::span<const NodeId> staged) {
        std::map<std::pair<SkinId, ChangeId>, std::vector<NodeId>> users;
        for (const NodeId node : staged)
            if (const SkinId skin = nodes_.traits(node).skin)
                users[{skin, changeOf_[node.index]}].push_back(node);
        for (const auto& [use, skinned] : users)
            claim(scene_.skins[use.first], use.second, skinned);
    }

    void claim(const Skin& skin, ChangeId change, std::span<const NodeId> skinned) {
        bool leavesJoints = false;
        for (const NodeId joint : skin.joints) {
            Claim& held = claims_[joint.index];
            held = {change, held.disputed || held.change.value_or(change) != change};
            if (change && changeOf_[joint.index] != change) {
                strays_[change].joints.push_back(handles_[joint.index] ? handles_[joint.index] : joint);
                leavesJoints = true;
            }
        }
        if (leavesJoints)
            std::ranges::copy(skinned, std::back_inserter(strays_[change].skinned));
    }

    bool servesOnly(NodeId top, ChangeId change) const {
        return order_.isStaged(top) && std::ranges::all_of(order_.branch(top), [&](NodeId node) {
                   const Claim& held = claims_[node.index];
                   return !changeOf_[node.index] && !held.disputed && held.change.value_or(change) == change &&
                          !placesSomething(node);
               });
    }

    bool placesSomething(NodeId node) const {
        const NodeTraits& traits = nodes_.traits(node);
        return (nodes_.mesh(node) && !traits.skin) || traits.camera || traits.light || !traits.emitters.empty() ||
               !traits.levels.empty();
    }

    const Scene& scene_;
    const Nodes& nodes_;
    Order order_;
    std::vector<Mat4> changes_;
    std::vector<ChangeId> changeOf_;
    std::vector<Claim> claims_;
    /// The highest animated node at or above each node. Only a change above that is the same at all times.
    std::vector<NodeId> handles_;
    std::map<ChangeId, Strays> strays_;
};

std::vector<SkinId> skinsWithJointsIn(const Scene& scene, std::span<const NodeId> branches) {
    std::vector<bool> inside(scene.nodes.size());
    for (const NodeId node : collectNodes(scene.nodes, branches))
        inside[node.index] = true;
    std::vector<SkinId> skins;
    for (const SkinId skin : scene.skins.ids())
        if (!scene.skins.removed(skin) &&
            std::ranges::any_of(scene.skins[skin].joints, [&](NodeId joint) { return inside[joint.index]; }))
            skins.push_back(skin);
    return skins;
}

void joinRoots(Scene& scene, std::span<const SkinId> skins) {
    const Order order(scene.nodes);
    std::set<NodeId> apart;
    for (const SkinId skin : skins) {
        std::set<NodeId> roots;
        for (const NodeId joint : scene.skins[skin].joints)
            if (order.isStaged(joint))
                roots.insert(order.root(joint));
        if (roots.size() > 1)
            apart.merge(roots);
    }
    NodeId common;
    for (const NodeId root : scene.nodes.roots().toVector()) {
        if (!apart.contains(root))
            continue;
        if (!common) {
            common = addHelper(scene.nodes);
            scene.nodes.link(common, {}, root);
        }
        scene.nodes.link(root, common);
    }
}

} // namespace

SkeletonPlan planSkeletons(const Scene& scene, std::span<const Move> moves) {
    return scene.skins.empty() ? SkeletonPlan() : Planner(scene, moves).plan();
}

std::vector<NodeId> copySkeletons(Scene& scene, NodeChannels& channels, std::span<const NodeId> skinned) {
    Nodes& nodes = scene.nodes;
    Copies copies;
    std::vector<NodeId> originals;
    for (const NodeId user : skinned) {
        for (const NodeId joint : scene.skins[nodes.traits(user).skin].joints)
            for (NodeId node = joint; node && !copies.has(node); node = nodes.parent(node)) {
                copies.add(node, nodes.add(nodes.name(node), Transform(nodes.local(node))));
                originals.push_back(node);
            }
        copies.rebind(scene, user);
    }

    std::vector<NodeId> roots;
    for (const NodeId original : originals) {
        channels.copyMotion(original, copies.of(original));
        nodes.link(copies.of(original), copies.of(nodes.parent(original)));
        if (!nodes.parent(original))
            roots.push_back(copies.of(original));
    }
    return roots;
}

void mendSkeletons(Scene& scene, std::span<const NodeId> branches) {
    if (scene.skins.empty())
        return;
    const std::vector<SkinId> skins = skinsWithJointsIn(scene, branches);
    joinRoots(scene, skins);
    const Order order(scene.nodes);
    for (const SkinId id : skins) {
        const Skin& skin = scene.skins[id];
        const auto isBelow = [&](NodeId joint) { return order.contains(skin.skeleton, joint); };
        if (skin.skeleton && (scene.nodes.removed(skin.skeleton) || !std::ranges::all_of(skin.joints, isBelow)))
            scene.skins.edit(id).skeleton = commonAncestor(scene.nodes, order, skin.joints);
    }
}

} // namespace scene
