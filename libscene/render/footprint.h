#pragma once

#include "libscene/picture/picture.h"
#include "libscene/query/collect.h"

// Estimates of what a scene takes of a GPU's memory.
namespace scene {

/// With all its mipmaps, each rounded down as GPUs do.
uint64_t textureBytes(PixelSize size, uint32_t bytesPerPixel);

/// The indices, attributes and morph targets of some meshes, decompressed, with each accessor counted once.
uint64_t geometryBytes(const Scene& scene, const UsedList<MeshId>& meshes);

} // namespace scene
