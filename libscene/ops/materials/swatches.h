#pragma once

#include "libscene/core/scene.h"

namespace scene {

/// Adds a root for each material, named after it: a ball one metre across that wears it, with the name written below.
/// They stand in rows on a wall that faces +Z. The lettering is geometry, so no further material or texture is added.
void addSwatches(Scene& scene, std::span<const MaterialId> materials);

} // namespace scene
