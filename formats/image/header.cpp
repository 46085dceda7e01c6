#include "formats/image/header.h"

#include "formats/image/image.h"
#include "formats/io/locator.h"
#include "libscene/base/error.h"
#include "libscene/base/limits.h"

#include <algorithm>

// Read without the codecs, so that a tool that needs only sizes loads none, and a size is checked before any sees it.
namespace scene {
namespace {

PixelSize pngSize(const Header& header) {
    return header.bytes.size() < 24 ? PixelSize{} : PixelSize{header.big32(16), header.big32(20)};
}

PixelSize jpegSize(const Header& header) {
    const size_t frame = jpegFrameStart(header);
    return frame < header.bytes.size() ? PixelSize{header.big16(frame + 7), header.big16(frame + 5)} : PixelSize{};
}

PixelSize webpSize(const Header& header) {
    constexpr uint32_t bits14 = 0x3FFF;
    constexpr uint32_t bits24 = 0xFFFFFF;
    if (header.bytes.size() < 30)
        return {};
    const std::string_view chunk = asText(header.bytes).substr(12, 4);
    if (chunk == "VP8X")
        return {(header.little32(24) & bits24) + 1, (header.little32(27) & bits24) + 1};
    if (chunk == "VP8L")
        return {(header.little32(21) & bits14) + 1, (header.little32(21) >> 14U & bits14) + 1};
    if (chunk == "VP8 ")
        return {header.little32(26) & bits14, header.little32(28) & bits14};
    return {};
}

PixelSize ktx2Size(const Header& header) {
    // A one-dimensional texture states a height of zero.
    return header.bytes.size() < 28 ? PixelSize{} : PixelSize{header.little32(20), std::max(header.little32(24), 1U)};
}

} // namespace

std::vector<Chunk> chunksOf(std::span<const std::byte> encoded) {
    const std::string_view text = asText(encoded);
    const bool png = mediaTypeOf(encoded) == "image/png";
    std::vector<Chunk> chunks;
    if (!png && mediaTypeOf(encoded) != "image/webp")
        return chunks;
    for (size_t offset = png ? 8 : 12; offset + 8 <= text.size();) {
        const size_t size = png ? Header{encoded}.big32(offset) : Header{encoded}.little32(offset + 4);
        chunks.push_back({text.substr(png ? offset + 4 : offset, 4), text.substr(offset + 8, size)});
        if (chunks.back().type == "IEND")
            break;
        offset += 8 + size + (png ? 4 : size % 2);
    }
    return chunks;
}

size_t jpegFrameStart(const Header& header) {
    for (size_t offset = 2; offset + 9 <= header.bytes.size();) {
        const uint32_t marker = header.byte(offset + 1);
        const bool hasLength = marker > 1 && marker < 0xFF && (marker < 0xD0 || marker > 0xD9);
        if (header.byte(offset) != 0xFF || !hasLength)
            ++offset; // Padding or junk between segments.
        else if ((marker & 0xF0U) == 0xC0 && marker != 0xC4 && marker != 0xC8 && marker != 0xCC)
            return offset;
        else
            offset += 2 + header.big16(offset + 2);
    }
    return header.bytes.size();
}

std::optional<PixelSize> imageSize(std::span<const std::byte> encoded) {
    const std::string_view type = mediaTypeOf(encoded);
    PixelSize size;
    if (type == "image/png")
        size = pngSize({encoded});
    else if (type == "image/jpeg")
        size = jpegSize({encoded});
    else if (type == "image/webp")
        size = webpSize({encoded});
    else if (type == "image/ktx2")
        size = ktx2Size({encoded});
    return size.area() > 0 ? std::optional(size) : std::nullopt;
}

PixelSize checkedImageSize(std::span<const std::byte> encoded) {
    const std::optional<PixelSize> size = imageSize(encoded);
    if (!size)
        throw Error("the image's header is corrupt");
    checkPictureSize(*size);
    if (size->area() * sizeof(Pixel) > limits::expansionOf(encoded.size()))
        throw Error(Code::pastLimit, "the image claims {}x{} pixels, which is past the limit for {} bytes", size->width,
                    size->height, encoded.size());
    return *size;
}

} // namespace scene
