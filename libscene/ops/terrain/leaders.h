#pragma once

#include "libscene/ops/terrain/objects.h"

namespace scene {

/// For each object, the one that it must move with. A skinned mesh is drawn where its joints are, so objects that hold
/// the two can only move as one. Their leader is one that holds such a mesh; any other object is its own.
std::vector<size_t> leadersOf(const Scene& scene, const TerrainObjects& objects);

} // namespace scene
