#pragma once

#include "libscene/core/scene.h"

#include <set>

namespace scene::gltf {

/// The numbers in all unknown extensions, each of which may be the index of any object.
std::set<uint32_t> pinnedIndices(const Scene& scene);

/// The nodes that an unknown extension may mean, in order: those whose index occurs in it as a number, or all of them
/// for KHR_interactivity, which computes indices.
std::vector<NodeId> pinnedNodes(const Scene& scene);

} // namespace scene::gltf
