#pragma once

#include "libscene/core/scene.h"

namespace scene::boxlod {

/// `NodeTraits::madeBy` of a level, and of a parent that is only there to carry levels.
inline constexpr std::string_view levelMark = "boxlod";
inline constexpr std::string_view groupMark = "boxlod-group";

/// The name of a level among its siblings.
std::string levelName(std::string_view base, size_t level);

/// Takes away the ladders that an earlier run left in or above `branches`, and returns the branches that remain.
std::vector<NodeId> removeEarlierLevels(Scene& scene, std::span<const NodeId> branches);

} // namespace scene::boxlod
