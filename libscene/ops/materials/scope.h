#pragma once

#include "libscene/ops/materials.h"

namespace scene {

/// In the order of the ids.
std::vector<MaterialUse> materialsIn(const Scene& scene, const MaterialScope& scope);

/// Each image of a material once, with the fallbacks that no viewer may draw.
std::vector<ImageId> storedImagesOf(const Scene& scene, MaterialId material);

} // namespace scene
