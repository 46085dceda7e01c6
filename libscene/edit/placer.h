#pragma once

#include "libscene/edit/channels.h"

// Helper nodes hold what a node's own transform cannot: shear, or a change on top of an animation. They have no name,
// carry nothing, and go when they are no longer needed.
namespace scene {

/// A new loose helper.
NodeId addHelper(Nodes& nodes, const Trs& local = {});
/// False once a user has named it or given it something to carry.
bool isHelper(const Nodes& nodes, NodeId node);
/// The node that a line of helpers is there for, or `node` itself if it is no such helper.
NodeId behindHelpers(const Nodes& nodes, NodeId node);
/// Removes those of `candidates` that are helpers without children, and the helpers that this leaves so.
void removeIdleHelpers(Nodes& nodes, std::span<const NodeId> candidates);

/// Changes nodes' transforms in their parents' space, for all times and detail levels.
class Placer {
public:
    /// Both must outlive this.
    Placer(Nodes& nodes, const NodeChannels& channels) : nodes_(nodes), channels_(channels) {}

    /// Applies `change` after the node's transform: in the node itself if it can hold that, and otherwise in helpers
    /// that take its place among its siblings.
    void prepend(NodeId node, const Mat4& change);

    /// Removes the still helpers that serve only this node. Returns their transform, which the caller must put back.
    Mat4 takeHelpers(NodeId node);

private:
    bool prependInPlace(NodeId node, const Mat4& change);
    std::optional<Transform> changed(NodeId node, const Mat4& change) const;
    bool hasSeveralOwners(NodeId level);
    void takePlace(NodeId successor, NodeId node);

    Nodes& nodes_;
    const NodeChannels& channels_;
    /// By detail level. Counted when first needed.
    std::unordered_map<NodeId, size_t> owners_;
};

} // namespace scene
