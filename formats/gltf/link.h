#pragma once

#include "libscene/core/scene.h"

namespace scene::gltf {

/// Makes each second node a child of the first, in order; then makes the default stage current. Throws Error, naming
/// a node, on two parents, cycles (through detail levels too), and roots that have parents.
void linkHierarchy(Scene& scene, std::span<const std::vector<std::pair<NodeId, NodeId>>> children);

} // namespace scene::gltf
