#pragma once

#include "formats/io/file.h"
#include "libscene/ops/materials.h"

namespace scene {

/// "png" or "jpg", going by the content. "bin" for what is not known.
std::string_view imageExtension(std::span<const std::byte> encoded);

/// Adds each image to `files`, byte for byte, named in `folder` after its label. Returns the path of each, which is
/// empty for one that is missing.
std::vector<Path> extractImages(std::span<const ListedImage> images, const Path& folder, Transaction& files);

} // namespace scene
