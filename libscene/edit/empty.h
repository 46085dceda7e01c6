#pragma once

#include "libscene/core/scene.h"

namespace scene {

/// Takes the meshes, detail levels and sounds from every node of `branches`, so that they are neither seen nor heard.
/// Unlike removing or hiding them, this leaves their joints, lights and cameras working.
void emptyBranches(Scene& scene, std::span<const NodeId> branches);

} // namespace scene
