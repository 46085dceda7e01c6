#pragma once

#include "libscene/core/scene.h"

namespace scene::gltf {

/// The nodes that an unknown extension may mean, in order: those whose index occurs in it as a number, or all of them
/// for KHR_interactivity, which computes indices.
std::vector<NodeId> pinnedNodes(const Scene& scene);

} // namespace scene::gltf
