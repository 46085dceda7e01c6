#pragma once

#include "formats/image/image.h"

// One pair for each format, with the promises of image.h. Calling one directly loads only that format's libraries.
namespace scene {

Picture decodePng(std::span<const std::byte> encoded);
Bytes encodePng(const Picture& picture);
void addPngChunk(std::string& png, std::string_view type, std::string_view content);

Picture decodeJpeg(std::span<const std::byte> encoded);
Bytes encodeJpeg(const Picture& picture);

Picture decodeWebp(std::span<const std::byte> encoded);
Bytes encodeWebp(const Picture& picture);

} // namespace scene
