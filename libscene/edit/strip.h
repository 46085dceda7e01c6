#pragma once

#include "libscene/core/scene.h"

namespace scene {

/// Kinds of things that nodes carry.
struct Components {
    bool camera = false;
    bool light = false;
    /// The channels that drive the node.
    bool animation = false;
    /// With the mesh's joints and weights. The mesh is then drawn unposed, at its node.
    bool skin = false;
    /// With the node's skin, morph weights and instances.
    bool mesh = false;
    bool sound = false;
    bool extras = false;
};

/// Removes components from every node of `branches` and their detail levels, and keeps the nodes. Other nodes and other
/// stages stay as they were.
void stripBranches(Scene& scene, std::span<const NodeId> branches, const Components& components);

/// The same for the current stage, and for what is on no node: the stage's own sounds, channels that drive materials,
/// lights or cameras, and unused objects of those kinds.
void stripStage(Scene& scene, const Components& components);

} // namespace scene
