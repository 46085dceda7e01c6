#pragma once

#include "libscene/core/scene.h"

namespace scene {

/// Call before editing `nodes`: other stages that share a hierarchy with one of them get their own copy of it, with its
/// skins, animation channels and detail levels. The current stage keeps its ids. Free for a scene with one stage.
void unshare(Scene& scene, std::span<const NodeId> nodes);

} // namespace scene
