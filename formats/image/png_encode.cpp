#include "formats/image/codecs.h"
#include "libscene/core/parallel.h"

#include <libdeflate.h>

#include <algorithm>
#include <cstring>
#include <string>

namespace scene {
namespace {

constexpr uint8_t upFilter = 2;
/// Higher levels save about a tenth of the bytes and take several times as long as drawing the picture does.
constexpr int deflateLevel = 1;

/// Each byte less the one above it: nearly as good on smooth pictures as trying every filter, and much faster.
template <size_t channels>
void filterRow(const Pixel* row, const Pixel* above, size_t width, uint8_t* out) {
    const auto* bytes = reinterpret_cast<const uint8_t*>(row);
    const auto* bytesAbove = reinterpret_cast<const uint8_t*>(above);
    std::vector<uint8_t> differences(width * sizeof(Pixel));
    std::transform(bytes, bytes + differences.size(), bytesAbove, differences.begin(), std::minus());
    const uint8_t* difference = differences.data();
    for (size_t x = 0; x < width; ++x)
        std::memcpy(out + x * channels, difference + x * sizeof(Pixel), channels);
}

std::vector<uint8_t> filteredRows(const Picture& picture, bool withAlpha) {
    const size_t width = picture.size.width;
    const size_t stride = 1 + width * (withAlpha ? 4 : 3);
    const std::vector<Pixel> zeros(width);
    std::vector<uint8_t> rows(stride * picture.size.height);
    parallelFor(picture.size.height, 256, [&](size_t y) {
        rows[y * stride] = upFilter;
        const Pixel* above = y > 0 ? &picture.at(0, y - 1) : zeros.data();
        (withAlpha ? filterRow<4> : filterRow<3>)(&picture.at(0, y), above, width, &rows[y * stride + 1]);
    });
    return rows;
}

std::string deflated(std::span<const uint8_t> data) {
    const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor(
        libdeflate_alloc_compressor(deflateLevel), libdeflate_free_compressor);
    if (!compressor)
        throw std::bad_alloc();
    // Left uninitialised, so that the part that compression does not reach is never paged in.
    const size_t room = libdeflate_zlib_compress_bound(compressor.get(), data.size());
    const auto out = std::make_unique_for_overwrite<char[]>(room); // NOLINT(*-avoid-c-arrays)
    return {out.get(), libdeflate_zlib_compress(compressor.get(), data.data(), data.size(), out.get(), room)};
}

std::string bigEndian(size_t value) {
    return {static_cast<char>(value >> 24U), static_cast<char>(value >> 16U), static_cast<char>(value >> 8U),
            static_cast<char>(value)};
}

void addChunk(std::string& png, std::string_view type, std::string_view content) {
    png += bigEndian(content.size());
    const size_t start = png.size();
    png.append(type).append(content);
    png += bigEndian(libdeflate_crc32(0, &png[start], png.size() - start));
}

} // namespace

Bytes encodePng(const Picture& picture) {
    checkPictureSize(picture.size);
    const bool withAlpha = !picture.opaque();
    const std::string layout{8, static_cast<char>(withAlpha ? 6 : 2), 0, 0, 0};
    std::string png = "\x89PNG\r\n\x1A\n";
    addChunk(png, "IHDR", bigEndian(picture.size.width) + bigEndian(picture.size.height) + layout);
    addChunk(png, "IDAT", deflated(filteredRows(picture, withAlpha)));
    addChunk(png, "IEND", {});
    return Bytes::owning(std::move(png));
}

} // namespace scene
