#pragma once

#include "libscene/query/pose.h"

namespace scene {

/// One active node, as an action meets it.
struct Visit {
    NodeId node;
    /// Valid during the call. For a detail level that several nodes share, it is where this use of it stands.
    const Mat4& world;
    /// Zero for the branches that the traversal started from.
    uint32_t depth;
};

/// What decides which nodes are active. The default shows everything visible at its finest level.
struct Display {
    /// A node is active when it has every one of these bits.
    uint32_t mask = 0;
    /// Also takes in nodes that are invisible or masked out.
    bool showHidden = false;
    /// The detail level to take, 0 being the finest, or the coarsest that there is. Used if `coverage` is not set.
    size_t level = 0;
    /// The projected diameter of a node's bounding sphere over the viewport's height. It is asked only of nodes that
    /// have detail levels or children with ranges.
    std::function<double(const Visit&)> coverage;
};

enum class Directive : uint8_t {
    proceed,
    /// Skips the node's descendants.
    prune,
    stop
};

using Visitor = std::function<Directive(const Visit&)>;

/// The one traversal behind drawing, intersecting, sound and compiling: visits each active node of `branches`, parents
/// before children and siblings in order. A node with detail levels is replaced by the chosen level. A branch under a
/// hidden ancestor is hidden. An action with state of its own keeps it in a vector indexed by `Visit::depth`, which
/// restores it on leaving a branch. Safe to run from several threads on one pose.
void traverse(const Pose& pose, std::span<const NodeId> branches, const Display& display, const Visitor& visit);

/// The same over the whole current stage.
void traverse(const Pose& pose, const Display& display, const Visitor& visit);

} // namespace scene
