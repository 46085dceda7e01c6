#include "libscene/edit/survivors.h"

#include "libscene/edit/channels.h"
#include "libscene/query/order.h"

#include <algorithm>

namespace scene {
namespace {

void keepWhole(const Nodes& nodes, std::span<const NodeId> kept, std::span<const NodeId> cut,
               std::vector<Fate>& fates) {
    std::vector<bool> isCut(nodes.size());
    for (const NodeId node : cut)
        isCut[node.index] = true;
    std::vector<NodeId> pending(kept.begin(), kept.end());
    while (!pending.empty()) {
        const NodeId node = pending.back();
        pending.pop_back();
        if (isCut[node.index] || std::exchange(fates[node.index], Fate::whole) == Fate::whole)
            continue;
        for (const NodeId child : nodes.children(node))
            pending.push_back(child);
        const std::vector<NodeId>& levels = nodes.traits(node).levels;
        pending.insert(pending.end(), levels.begin(), levels.end());
    }
}

void keepLine(const Nodes& nodes, NodeId node, std::vector<Fate>& fates) {
    for (; node && fates[node.index] == Fate::removed; node = nodes.parent(node))
        fates[node.index] = Fate::bare;
}

void keepJoints(const Scene& scene, std::vector<Fate>& fates) {
    std::vector<bool> done(scene.skins.size());
    for (const NodeId node : scene.nodes.ids()) {
        const SkinId skin = scene.nodes.traits(node).skin;
        if (!skin || fates[node.index] != Fate::whole || done[skin.index])
            continue;
        done[skin.index] = true;
        for (const NodeId joint : scene.skins[skin].joints)
            keepLine(scene.nodes, joint, fates);
    }
}

void keepPinned(const Nodes& nodes, std::vector<Fate>& fates) {
    for (const NodeId node : nodes.ids())
        if (nodes.traits(node).pin.holds(Dependency::presence) && !nodes.removed(node))
            keepLine(nodes, node, fates);
}

void makeBare(Nodes& nodes, NodeId node, const NodeChannels& channels) {
    const NodeTraits handedDown = nodes.traits(node).bare();
    if (nodes.mesh(node) || nodes.hasTraits(node))
        nodes.makeBare(node);
    // A node with traits keeps the flag that a channel points to.
    if (handedDown != NodeTraits() || channels.drives(node, Property::visibility))
        nodes.editTraits(node) = handedDown;
}

void updateSkins(Scene& scene) {
    const auto gone = [&](NodeId node) { return node && scene.nodes.removed(node); };
    for (const SkinId skin : scene.skins.ids()) {
        if (std::ranges::any_of(scene.skins[skin].joints, gone))
            scene.skins.remove(skin);
        else if (gone(scene.skins[skin].skeleton))
            scene.skins.edit(skin).skeleton = {};
    }
}

} // namespace

std::vector<Fate> fatesKeeping(const Scene& scene, std::span<const NodeId> kept, std::span<const NodeId> cut) {
    std::vector<Fate> fates(scene.nodes.size(), Fate::removed);
    keepWhole(scene.nodes, kept, cut, fates);
    for (const NodeId node : kept)
        keepLine(scene.nodes, scene.nodes.parent(node), fates);
    keepJoints(scene, fates);
    keepPinned(scene.nodes, fates);
    return fates;
}

size_t applyFates(Scene& scene, std::span<const Fate> fates) {
    dropChannels(scene, [&](const Channel& channel) {
        const Fate fate = channel.node ? fates[channel.node.index] : Fate::whole;
        return fate == Fate::removed ||
               (fate == Fate::bare && !channel.movesNode() && channel.property != Property::visibility);
    });
    const NodeChannels channels(scene);

    const Order order(scene.nodes);
    const std::vector<NodeId> childrenFirst(order.all().rbegin(), order.all().rend());
    size_t removed = 0;
    for (const NodeId node : childrenFirst) {
        if (fates[node.index] == Fate::bare) {
            makeBare(scene.nodes, node, channels);
        } else if (fates[node.index] == Fate::removed) {
            scene.nodes.remove(node);
            ++removed;
        }
    }
    updateSkins(scene);
    return removed;
}

} // namespace scene
