#include "libscene/edit/behaviour.h"

#include "libscene/edit/placer.h"
#include "libscene/edit/unshare.h"

namespace scene {
namespace {

/// A node that has the value already is not touched, and so is written as it was read.
template <class T>
void set(Nodes& nodes, NodeId node, T NodeTraits::* field, const std::optional<T>& value) {
    if (value && nodes.traits(node).*field != *value)
        nodes.editTraits(node).*field = *value;
}

/// Returns the number of children.
size_t setChildren(Nodes& nodes, NodeId group, const Behaviour& behaviour) {
    size_t position = 0;
    for (const NodeId child : nodes.children(group)) {
        if (behaviour.shownChildren) {
            const NodeId shown = behindHelpers(nodes, child);
            set<bool>(nodes, shown, &NodeTraits::visible, behaviour.shownChildren->contains(shown));
        }
        if (const auto& ranges = behaviour.ranges)
            set<CoverageRange>(nodes, child, &NodeTraits::range,
                               position < ranges->size() ? (*ranges)[position] : CoverageRange());
        ++position;
    }
    return position;
}

} // namespace

Notes setBehaviour(Scene& scene, std::span<const NodeId> groups, const Behaviour& behaviour) {
    Nodes& nodes = scene.nodes;
    unshare(scene, groups);
    const NodeChannels channels(scene);
    NodeId shortOfChildren;
    NodeId overridden;
    for (const NodeId group : groups) {
        set(nodes, group, &NodeTraits::visible, behaviour.visible);
        set(nodes, group, &NodeTraits::mask, behaviour.mask);
        set(nodes, group, &NodeTraits::optimize, behaviour.optimize);
        const size_t children = setChildren(nodes, group, behaviour);
        if (behaviour.ranges && behaviour.ranges->size() > children)
            shortOfChildren = group;
        if (behaviour.visible && channels.drives(group, Property::visibility))
            overridden = group;
    }

    Notes notes;
    if (shortOfChildren)
        notes.add(Code::remark, "node {} has fewer children than there are ranges", nodes.describe(shortOfChildren));
    if (overridden)
        notes.add(Code::noEffect, "an animation overrides the visibility of node {}", nodes.describe(overridden));
    return notes;
}

} // namespace scene
