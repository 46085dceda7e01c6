#pragma once

#include "libscene/render/environment.h"

namespace scene {

/// Reads a Radiance .hdr picture: RGBE, flat or run-length encoded, with rows from the top or the bottom. Throws Error
/// with the cause if it is anything else, cut short, or past `limits::picturePixels`.
Panorama decodeHdr(std::span<const std::byte> encoded);

} // namespace scene
