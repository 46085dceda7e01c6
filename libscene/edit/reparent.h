#pragma once

#include "libscene/core/scene.h"

// Relinking independent branches of the current stage. Skins stay valid, inherited materials follow, and other stages
// stay as they were. A refusal is an Error, after which every stage draws what it drew before.
namespace scene {

enum class Keep : uint8_t {
    /// The world transform at all times. Helper nodes hold shear, and the motion of old and new ancestors.
    world,
    /// The world transform at rest. When animated, the branch follows its new parent.
    rest,
    /// The node's own transform, which then counts from the new parent.
    local
};

/// Makes the branches the last children of `parent`, or roots if that is none. Refuses a parent inside one of them, and
/// a world transform that cannot be kept exactly: under a scale of zero, or one that changes smoothly.
void reparentBranches(Scene& scene, std::span<const NodeId> branches, NodeId parent, Keep keep = Keep::world);

/// Disconnects the branches from their parents, so that they become roots.
inline void detachBranches(Scene& scene, std::span<const NodeId> branches, Keep keep = Keep::world) {
    reparentBranches(scene, branches, {}, keep);
}

struct GroupOptions {
    std::string name;
    Keep keep = Keep::world;
    /// One for each of the first branches, applied in the group's space on top of what is kept.
    std::vector<Mat4> matrices;
};

/// Puts the branches under a new node, which has no transform and is a child of their lowest common ancestor.
NodeId groupBranches(Scene& scene, std::span<const NodeId> branches, const GroupOptions& options);

} // namespace scene
