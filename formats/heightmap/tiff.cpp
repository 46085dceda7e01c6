#include "formats/heightmap/tiff.h"

#include <xtiffio.h>

#include <algorithm>
#include <charconv>

namespace scene::heightmap {
namespace {

int keepFirst(TIFF* /*file*/, void* failure, const char* /*module*/, const char* format, va_list arguments) {
    std::array<char, 256> text{};
    if (auto* kept = static_cast<std::string*>(failure);
        kept && kept->empty() && std::vsnprintf(text.data(), text.size(), format, arguments) > 0)
        *kept = text.data();
    return 1;
}

template <class Value>
Value field(const Tiff& file, uint32_t tag) {
    Value value{};
    TIFFGetFieldDefaulted(file.handle(), tag, &value);
    return value;
}

std::string_view textField(const Tiff& file, uint32_t tag) {
    const TIFFField* known = TIFFFindField(file.handle(), tag, TIFF_ASCII);
    const char* text = nullptr;
    uint32_t size = 0;
    if (known && TIFFFieldPassCount(known) != 0)
        return TIFFGetField(file.handle(), tag, &size, &text) != 0 ? std::string_view(text, size) : "";
    return known && TIFFGetField(file.handle(), tag, &text) != 0 ? text : "";
}

/// The number that follows `label` in `text`.
std::optional<double> numberAfter(std::string_view text, std::string_view label) {
    const size_t found = text.find(label);
    const size_t start = found == std::string_view::npos ? found : text.find_first_not_of(' ', found + label.size());
    double value = 0;
    if (start == std::string_view::npos ||
        std::from_chars(text.data() + start, text.data() + text.size(), value).ec != std::errc())
        return std::nullopt;
    return value;
}

/// Decodes one tile or row at a time. `Stored` is the file's type, and `Kept` is ours.
template <class Stored, class Kept>
Array<Kept> readSamples(const Tiff& file, const Heights& heights, bool bottomUp) {
    TIFF* tiff = file.handle();
    const bool tiled = TIFFIsTiled(tiff) != 0;
    const size_t width = tiled ? field<uint32_t>(file, TIFFTAG_TILEWIDTH) : heights.columns;
    const size_t height = tiled ? field<uint32_t>(file, TIFFTAG_TILELENGTH) : 1;
    const size_t bands = field<uint16_t>(file, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_CONTIG
                             ? field<uint16_t>(file, TIFFTAG_SAMPLESPERPIXEL)
                             : 1;
    const uint64_t blockBytes = tiled ? TIFFTileSize64(tiff) : TIFFScanlineSize64(tiff);
    if (blockBytes == 0 || blockBytes > mostBytes(TIFFFileName(tiff)) / 4 ||
        blockBytes != width * height * bands * sizeof(Stored))
        throw Error("the TIFF's tiles or rows have an impossible size");
    std::vector<Stored> block(width * height * bands);

    std::vector<Kept> samples;
    samples.reserve(heights.columns * heights.rows);
    for (uint32_t top = 0; top < heights.rows; top += height) {
        const size_t rows = std::min(height, heights.rows - top);
        samples.resize((top + rows) * heights.columns, static_cast<Kept>(heights.noData.value_or(0)));
        for (uint32_t left = 0; left < heights.columns; left += width) {
            // A sparse file leaves out the blocks that hold no data.
            if (TIFFGetStrileByteCount(tiff, tiled ? TIFFComputeTile(tiff, left, top, 0, 0)
                                                   : TIFFComputeStrip(tiff, top, 0)) == 0)
                continue;
            if ((tiled ? TIFFReadTile(tiff, block.data(), left, top, 0, 0)
                       : TIFFReadScanline(tiff, block.data(), top, 0)) < 0)
                file.throwFailure();
            for (size_t row = 0; row < rows; ++row)
                for (size_t column = 0; column < std::min(width, heights.columns - left); ++column)
                    samples[(top + row) * heights.columns + left + column] =
                        static_cast<Kept>(block[(row * width + column) * bands]);
        }
    }
    for (size_t row = 0; bottomUp && row < heights.rows / 2; ++row)
        std::swap_ranges(&samples[row * heights.columns], &samples[(row + 1) * heights.columns],
                         &samples[(heights.rows - 1 - row) * heights.columns]);
    return Array<Kept>::owning(std::move(samples));
}

template <class Stored, class Kept = float>
void readAs(const Tiff& file, Heights& heights, bool bottomUp) {
    using Limits = std::numeric_limits<Kept>;
    if (heights.noData && !std::is_same_v<Kept, float> &&
        !(*heights.noData >= Limits::lowest() && *heights.noData <= Limits::max()))
        heights.noData.reset();
    heights.values = readSamples<Stored, Kept>(file, heights, bottomUp);
}

struct SampleType {
    uint16_t format;
    uint16_t bits;
    void (*read)(const Tiff&, Heights&, bool);
};

constexpr std::array<SampleType, 7> sampleTypes{{{SAMPLEFORMAT_UINT, 8, readAs<uint8_t, uint16_t>},
                                                 {SAMPLEFORMAT_UINT, 16, readAs<uint16_t, uint16_t>},
                                                 {SAMPLEFORMAT_INT, 16, readAs<int16_t, int16_t>},
                                                 {SAMPLEFORMAT_UINT, 32, readAs<uint32_t>},
                                                 {SAMPLEFORMAT_INT, 32, readAs<int32_t>},
                                                 {SAMPLEFORMAT_IEEEFP, 32, readAs<float>},
                                                 {SAMPLEFORMAT_IEEEFP, 64, readAs<double>}}};

} // namespace

Tiff::Tiff(const Path& path) {
    // For the system's reason, which libtiff does not give.
    openFile(path);
    XTIFFInitialize();
    const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> options(TIFFOpenOptionsAlloc(),
                                                                               TIFFOpenOptionsFree);
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), keepFirst, &failure_);
    TIFFOpenOptionsSetWarningHandlerExtR(options.get(), keepFirst, nullptr);
    // Not mapped, or the file would stay in memory beside its samples.
    handle_ = TIFFOpenExt(path.c_str(), "rm", options.get());
    if (!handle_)
        throwFailure();
}

Tiff::~Tiff() {
    TIFFClose(handle_);
}

void Tiff::throwFailure() const {
    throw Error("not a readable TIFF: {}", failure_);
}

Heights Tiff::readHeights(bool bottomUp) const {
    if (field<uint16_t>(*this, TIFFTAG_PHOTOMETRIC) > PHOTOMETRIC_MINISBLACK)
        throw Error("the TIFF is a colour picture, not a grid of heights");
    Heights heights{field<uint32_t>(*this, TIFFTAG_IMAGEWIDTH), field<uint32_t>(*this, TIFFTAG_IMAGELENGTH)};
    checkSize(static_cast<double>(heights.columns), static_cast<double>(heights.rows), TIFFFileName(handle_));
    heights.noData = numberAfter(textField(*this, TIFFTAG_GDAL_NODATA), "");
    const std::string_view metadata = textField(*this, TIFFTAG_GDAL_METADATA);
    heights.scale = numberAfter(metadata, R"(sample="0" role="scale">)").value_or(1);
    heights.offset = numberAfter(metadata, R"(sample="0" role="offset">)").value_or(0);

    const auto format = field<uint16_t>(*this, TIFFTAG_SAMPLEFORMAT);
    const auto bits = field<uint16_t>(*this, TIFFTAG_BITSPERSAMPLE);
    const auto* type = std::find_if(sampleTypes.begin(), sampleTypes.end(),
                                    [&](const SampleType& row) { return row.format == format && row.bits == bits; });
    if (type == sampleTypes.end())
        throw Error(
            "the TIFF's samples ({} bits, format {}) are not supported; store them as 16-bit integers or 32-bit floats",
            bits, format);
    type->read(*this, heights, bottomUp);
    return heights;
}

} // namespace scene::heightmap
