#pragma once

#include "libscene/base/error.h"
#include "libscene/core/scene.h"

#include <optional>

namespace scene {

/// Meshes may draw different vertices of the same accessors. If some of those meshes are no longer used, this is a copy
/// of `scene` whose other meshes have accessors without the vertices that only they drew. `notes` name the accessors
/// that cannot be cut.
std::optional<Scene> withoutLostVertices(const Scene& scene, Notes& notes);

} // namespace scene
