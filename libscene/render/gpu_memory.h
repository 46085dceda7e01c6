#pragma once

#include "libscene/picture/picture.h"
#include "libscene/query/collect.h"

// Estimates of what a scene takes of a GPU's memory.
namespace scene {

/// With all its mipmaps, each rounded down as GPUs do. A pixel takes four bytes, or one if `encoded` is a KTX2, which
/// stays compressed.
uint64_t textureBytes(PixelSize size, std::span<const std::byte> encoded);

/// The indices, attributes and morph targets of some meshes, decompressed, with each accessor counted once.
uint64_t geometryBytes(const Scene& scene, const UsedList<MeshId>& meshes);

} // namespace scene
