#include "formats/image/codecs.h"
#include "formats/image/header.h"
#include "libscene/base/parallel.h"

#include <libdeflate.h>
#include <zlib.h>

#include <algorithm>
#include <cstring>
#include <string>

// libspng would compress on one core, as one stream. Here the rows go in bands, on all cores.
namespace scene {
namespace {

constexpr uint8_t upFilter = 2;
/// The rows are compressed on all cores, in bands of about this many bytes.
constexpr size_t bandSize = size_t{128} << 10U;

/// Each byte less the one above it: nearly as good on smooth pictures as trying every filter, and much faster.
void filterRow(const Pixel* row, const Pixel* above, size_t width, size_t channels, uint8_t* out) {
    const auto* bytes = reinterpret_cast<const uint8_t*>(row);
    const auto* bytesAbove = reinterpret_cast<const uint8_t*>(above);
    std::vector<uint8_t> differences(width * sizeof(Pixel));
    std::transform(bytes, bytes + differences.size(), bytesAbove, differences.begin(), std::minus());
    // Whole pixels are quicker to copy, and an alpha that is not wanted is overwritten by the next.
    const uint8_t* difference = differences.data();
    for (size_t x = 0; x + 1 < width; ++x, out += channels, difference += sizeof(Pixel))
        std::memcpy(out, difference, sizeof(Pixel));
    std::memcpy(out, difference, channels);
}

std::vector<uint8_t> filteredRows(const Picture& picture, size_t channels, size_t begin, size_t end) {
    const size_t width = picture.size.width;
    const size_t stride = 1 + width * channels;
    const std::vector<Pixel> zeros(width);
    std::vector<uint8_t> rows(stride * (end - begin), upFilter);
    for (size_t y = begin; y < end; ++y)
        filterRow(&picture.at(0, y), y > 0 ? &picture.at(0, y - 1) : zeros.data(), width, channels,
                  &rows[(y - begin) * stride + 1]);
    return rows;
}

/// One part of a deflate stream. It ends on a whole byte, so that parts can be joined, which libdeflate cannot do.
std::string deflated(std::vector<uint8_t>& data, bool last) {
    // Filtered rows are mostly runs of zeros and noise. To look for longer matches saves little and takes long.
    constexpr int memoryLevel = 8;
    z_stream stream{};
    if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, -MAX_WBITS, memoryLevel, Z_RLE) != Z_OK)
        throw std::bad_alloc();
    const std::unique_ptr<z_stream, decltype(&deflateEnd)> owner(&stream, deflateEnd);
    constexpr size_t flushSize = 16;
    std::vector<uint8_t> out(deflateBound(&stream, data.size()) + flushSize);
    stream.next_in = data.data();
    stream.avail_in = static_cast<uInt>(data.size());
    stream.next_out = out.data();
    stream.avail_out = static_cast<uInt>(out.size());
    deflate(&stream, last ? Z_FINISH : Z_SYNC_FLUSH);
    return {out.data(), stream.next_out};
}

std::string bigEndian(size_t value) {
    return {static_cast<char>(value >> 24U), static_cast<char>(value >> 16U), static_cast<char>(value >> 8U),
            static_cast<char>(value)};
}

/// The filtered rows, as one zlib stream.
std::string compressedRows(const Picture& picture, size_t channels) {
    struct Band {
        std::string deflated;
        uLong checksum = 0;
        z_off_t size = 0;
    };
    const size_t height = picture.size.height;
    const size_t bandRows = bandSize / (picture.size.width * channels) + 1;
    std::vector<Band> bands((height + bandRows - 1) / bandRows);
    parallelRanges(height, bandRows, [&](size_t begin, size_t end) {
        std::vector<uint8_t> rows = filteredRows(picture, channels, begin, end);
        bands[begin / bandRows] = {deflated(rows, end == height), libdeflate_adler32(1, rows.data(), rows.size()),
                                   static_cast<z_off_t>(rows.size())};
    });
    std::string stream = "\x78\x01";
    uLong checksum = 1;
    for (const Band& band : bands) {
        stream += band.deflated;
        checksum = adler32_combine(checksum, band.checksum, band.size);
    }
    return stream + bigEndian(checksum);
}

} // namespace

void addPngChunk(std::string& png, std::string_view type, std::string_view content) {
    png += bigEndian(content.size());
    const size_t start = png.size();
    png.append(type).append(content);
    png += bigEndian(libdeflate_crc32(0, &png[start], png.size() - start));
}

Bytes encodePng(const Picture& picture) {
    checkPictureSize(picture.size);
    const bool withAlpha = !picture.opaque();
    const std::string layout{8, static_cast<char>(withAlpha ? 6 : 2), 0, 0, 0};
    std::string png = "\x89PNG\r\n\x1A\n";
    addPngChunk(png, "IHDR", bigEndian(picture.size.width) + bigEndian(picture.size.height) + layout);
    addPngChunk(png, "IDAT", compressedRows(picture, withAlpha ? 4 : 3));
    addPngChunk(png, "IEND", {});
    return Bytes::owning(std::move(png));
}

} // namespace scene
