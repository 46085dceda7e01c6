#pragma once

#include "libscene/picture/picture.h"

#include <string_view>

namespace scene {

/// Reads integers from a header. Past its end all is zero, which no valid size is.
struct Header {
    std::span<const std::byte> bytes;

    uint32_t byte(size_t offset) const { return offset < bytes.size() ? std::to_integer<uint32_t>(bytes[offset]) : 0; }
    uint32_t big16(size_t offset) const { return byte(offset) << 8U | byte(offset + 1); }
    uint32_t big32(size_t offset) const { return big16(offset) << 16U | big16(offset + 2); }
    uint32_t little32(size_t offset) const { return __builtin_bswap32(big32(offset)); }
};

struct Chunk {
    std::string_view type;
    std::string_view content;
};

/// Those of a PNG or a WebP, as far as they are there. None for other data.
std::vector<Chunk> chunksOf(std::span<const std::byte> encoded);

void addPngChunk(std::string& png, std::string_view type, std::string_view content);

/// The offset of the marker that starts a JPEG's frame, or else the end of the bytes.
size_t jpegFrameStart(const Header& header);

/// The size that an image's header states. Throws Error if that is corrupt or past the limit.
PixelSize checkedImageSize(std::span<const std::byte> encoded);

} // namespace scene
