#pragma once

#include "libscene/core/scene.h"

namespace scene {

/// What becomes of a node. A bare one stays only to hold others in place: it keeps its name, transform, motion,
/// visibility and mask.
enum class Fate : uint8_t { removed, bare, whole };

/// By node index. The `kept` branches, less the `cut` ones in them, stay whole with their detail levels. Their
/// ancestors, the joints that they need and those joints' ancestors stay bare.
std::vector<Fate> fatesKeeping(const Scene& scene, std::span<const NodeId> kept, std::span<const NodeId> cut = {});

/// Carries the fates out, also on skins and animations. Returns the number of nodes removed.
size_t applyFates(Scene& scene, std::span<const Fate> fates);

} // namespace scene
