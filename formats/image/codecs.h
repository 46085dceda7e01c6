#pragma once

#include "formats/image/image.h"

// One pair for each format, with the promises of image.h. Calling one directly loads only that format's libraries.
namespace scene {

Picture decodePng(std::span<const std::byte> encoded);
Bytes encodePng(const Picture& picture);

Picture decodeJpeg(std::span<const std::byte> encoded);
Bytes encodeJpeg(const Picture& picture);

Picture decodeWebp(std::span<const std::byte> encoded);
Bytes encodeWebp(const Picture& picture);

/// Reads a Radiance .hdr picture: RGBE, flat or run-length encoded, with rows from the top or the bottom. Throws Error
/// with the cause if it is anything else, cut short, or past `limits::picturePixels`.
HdrPicture decodeHdr(std::span<const std::byte> encoded);

} // namespace scene
