#include "formats/image/codecs.h"
#include "formats/image/header.h"
#include "libscene/base/error.h"

#include <libdeflate.h>
#include <spng.h>

#include <bit>
#include <cstring>
#include <string>

// Nearly every large texture is 8-bit RGB or RGBA, and waiting for zlib to inflate it would be most of a picture's
// time. Those take a short way through libdeflate. libspng reads the rest, and explains whatever the short way gives up
// on.
namespace scene {
namespace {

/// One pixel's channels in the first four lanes, wide enough for their differences.
using Channels = int16_t __attribute__((vector_size(16)));
using ByteLanes = uint8_t __attribute__((vector_size(16)));
using WordLanes = uint32_t __attribute__((vector_size(16)));

Channels load(const void* bytes) {
    uint32_t word = 0;
    std::memcpy(&word, bytes, sizeof word);
    return std::bit_cast<Channels>(__builtin_shufflevector(std::bit_cast<ByteLanes>(WordLanes{word}), ByteLanes{}, 0,
                                                           16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23));
}

uint32_t packed(Channels channels) {
    const auto bytes = std::bit_cast<ByteLanes>(channels);
    return std::bit_cast<WordLanes>(
        __builtin_shufflevector(bytes, bytes, 0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30))[0];
}

Channels paeth(Channels left, Channels above, Channels corner) {
    const auto magnitude = [](Channels value) { return value > -value ? value : -value; };
    const Channels leftError = magnitude(above - corner);
    const Channels aboveError = magnitude(left - corner);
    const Channels cornerError = magnitude(left - corner + (above - corner));
    const Channels lesserError = aboveError < cornerError ? aboveError : cornerError;
    return leftError > lesserError ? (aboveError > cornerError ? corner : above) : left;
}

/// Undoes one row's filter, which is its first byte. False if there is no such filter.
bool restoreRow(const uint8_t* filtered, size_t channels, const Pixel* above, std::span<Pixel> row) {
    const auto solid = std::bit_cast<uint32_t>(Pixel(0, 0, 0, channels == 3 ? UINT8_MAX : 0));
    const auto restore = [=](const auto& predict) {
        Channels left{};
        Channels corner{};
        for (size_t x = 0; x < row.size(); ++x) {
            const Channels over = load(above + x);
            left = (load(filtered + 1 + x * channels) + predict(left, over, corner)) & UINT8_MAX;
            corner = over;
            const uint32_t pixel = packed(left) | solid;
            std::memcpy(&row[x].r, &pixel, sizeof pixel);
        }
        return true;
    };
    switch (filtered[0]) {
        case 0: return restore([](Channels, Channels, Channels) { return Channels{}; });
        case 1: return restore([](Channels left, Channels, Channels) { return left; });
        case 2: return restore([](Channels, Channels over, Channels) { return over; });
        case 3: return restore([](Channels left, Channels over, Channels) { return (left + over) >> 1; });
        case 4: return restore([](Channels left, Channels over, Channels corner) { return paeth(left, over, corner); });
        default: return false;
    }
}

/// The joined IDAT chunks. Empty if the file makes one colour transparent.
std::string compressedPixels(std::span<const std::byte> encoded) {
    std::string data;
    data.reserve(encoded.size());
    for (const auto& [type, content] : chunksOf(encoded)) {
        if (type == "tRNS")
            return {};
        if (type == "IDAT")
            data += content;
    }
    return data;
}

/// The file with only the chunks that its pixels depend on, once each and in their order. libspng refuses a file for
/// faults in the others, which viewers pass over.
std::string essentialChunks(std::span<const std::byte> encoded) {
    const std::string_view file = asText(encoded);
    const std::vector<Chunk> chunks = chunksOf(encoded);
    std::string png(file.substr(0, 8));
    for (const std::string_view wanted : {"IHDR", "PLTE", "tRNS", "IDAT"}) {
        for (const auto& [type, content] : chunks) {
            if (type != wanted || (type == "PLTE" && Header{encoded}.byte(25) != 3))
                continue;
            png += file.substr(content.data() - 8 - file.data(), content.size() + 12);
            if (type != "IDAT")
                break;
        }
    }
    return png.append("\0\0\0\0IEND\xAE\x42\x60\x82", 12);
}

std::optional<Picture> decodeCommon(std::span<const std::byte> encoded, PixelSize size) {
    const Header header{encoded};
    const uint32_t colorType = header.byte(25);
    if (header.byte(24) != 8 || (colorType != 2 && colorType != 6) || header.byte(28) != 0)
        return std::nullopt;
    const size_t channels = colorType == 2 ? 3 : 4;
    const size_t stride = 1 + size.width * channels;

    // The filtered rows are inflated into the far end of the pixels' own memory, and restoring never catches them up.
    Picture picture({size.width, size.height + size.height / size.width + 1});
    picture.size = size;
    uint8_t* rows = &picture.pixels.back().r - stride * size.height;
    const std::string compressed = compressedPixels(encoded);
    const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> inflater(
        libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
    if (!inflater || libdeflate_zlib_decompress(inflater.get(), compressed.data(), compressed.size(), rows,
                                                stride * size.height, nullptr) != LIBDEFLATE_SUCCESS)
        return std::nullopt;
    const std::vector<Pixel> zeros(size.width);
    for (size_t y = 0; y < size.height; ++y)
        if (!restoreRow(rows + y * stride, channels, y > 0 ? &picture.at(0, y - 1) : zeros.data(),
                        {&picture.at(0, y), size.width}))
            return std::nullopt;
    picture.pixels.resize(size.area());
    return picture;
}

} // namespace

Picture decodePng(std::span<const std::byte> encoded) {
    const PixelSize size = checkedImageSize(encoded);
    if (std::optional<Picture> common = decodeCommon(encoded, size))
        return std::move(*common);
    Picture picture(size);
    const std::unique_ptr<spng_ctx, decltype(&spng_ctx_free)> context(spng_ctx_new(SPNG_CTX_IGNORE_ADLER32),
                                                                      spng_ctx_free);
    const std::string png = essentialChunks(encoded);
    int status = spng_set_png_buffer(context.get(), png.data(), png.size());
    if (status == 0)
        status = spng_decode_image(context.get(), picture.pixels.data(), picture.pixels.size() * sizeof(Pixel),
                                   SPNG_FMT_RGBA8, SPNG_DECODE_TRNS);
    // The last chunk's CRC is checked only on the way to the end.
    if (status == 0)
        status = spng_decode_chunks(context.get());
    if (status != 0)
        throw Error(Code::systemFailure, "corrupt PNG: {}", spng_strerror(status));
    return picture;
}

} // namespace scene
