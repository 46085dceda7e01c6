#pragma once

#include "libscene/core/scene.h"

namespace scene {

/// Call before editing `nodes`: other stages that share a hierarchy with one of them get their own copy of it, with its
/// skins, animation channels and detail levels. The current stage keeps its ids. Free for a scene with one stage.
void unshare(Scene& scene, std::span<const NodeId> nodes);

/// Call before editing all that `branches` hold: as `unshare`, and they also stop sharing detail levels with nodes
/// outside them.
void unshareBranches(Scene& scene, std::span<const NodeId> branches);

/// A node's key, from that of its parent or of the node that it is a detail level of. Above the roots it is zero.
using KeyStep = std::function<uint32_t(uint32_t above, NodeId node)>;

/// Copies shared detail levels until each has the same key under all of its owners.
void separateLevels(Scene& scene, const KeyStep& keyOf);

} // namespace scene
