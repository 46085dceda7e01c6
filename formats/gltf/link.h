#pragma once

#include "libscene/core/scene.h"

// The steps of reading that follow parsing. All throw Error, naming the place.
namespace scene::gltf {

/// Makes each second node a child of the first, in order; then makes the default stage current. Refuses two parents,
/// cycles (through detail levels too), and roots that have parents.
void linkHierarchy(Scene& scene, std::span<const std::vector<std::pair<NodeId, NodeId>>> children);

/// Checks types, and every offset and count against the size of what holds it.
void checkLayout(const Scene& scene);

} // namespace scene::gltf
