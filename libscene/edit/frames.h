#pragma once

#include "libscene/edit/placer.h"
#include "libscene/query/ancestors.h"

namespace scene {

/// A space as seen from somewhere else: at all times, the space of `holder` times `offset`.
struct Frame {
    /// None for the world.
    NodeId holder;
    Mat4 offset{1};
};

/// Rebuilds the spaces of nodes underneath a new parent. Still transforms only multiply up. An animated node on the way
/// up from the new parent is undone by helpers that play it backwards in space, and one on the way down to an old
/// parent is played by a helper with the same channels. Branches share those helpers.
class Frames {
public:
    /// The spaces may be those of `top`, an ancestor of `parent` or none, and of the nodes below it. Without `overTime`
    /// they match at rest only, and no helper is made. Throws Error, with the scene as it was, if the way from `parent`
    /// up to `top` cannot be undone exactly. Ask for all frames before relinking any node.
    Frames(Scene& scene, NodeChannels& channels, NodeId parent, NodeId top, bool overTime);
    Frames(const Frames&) = delete;
    Frames& operator=(const Frames&) = delete;
    ~Frames() = default;

    /// The space that the node's own transform leads to.
    Frame above(NodeId node) { return known_.above(node); }

private:
    void checkUndoable(NodeId node) const;
    Frame enter(const Frame& above, NodeId node);
    Frame leave(const Frame& inside, NodeId node);
    Frame undo(const Frame& from, NodeId node, Property property);
    NodeId addHelperIn(const Frame& frame, const Trs& local);
    bool moves(NodeId node) const { return overTime_ && channels_.moves(node); }

    Scene& scene_;
    NodeChannels& channels_;
    bool overTime_;
    Lineage<Frame> known_;
};

} // namespace scene
