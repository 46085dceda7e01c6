#include "formats/image/codecs.h"
#include "libscene/base/error.h"
#include "libscene/base/math.h"

#include <cmath>
#include <sstream>

// stb_image 2.27 cannot read these safely: it never returns from a run-length encoded file that is cut short, and takes
// a flat one for whole. It also refuses CRLF, and rows from the bottom.
namespace scene {
namespace {

class Reader {
public:
    explicit Reader(std::string_view data) : rest_(data) {}

    std::string_view take(size_t count) {
        if (count > rest_.size())
            throw Error("the HDR picture is cut short");
        const std::string_view taken = rest_.substr(0, count);
        rest_.remove_prefix(count);
        return taken;
    }
    uint8_t byte() { return static_cast<uint8_t>(take(1).front()); }
    std::string_view line() {
        std::string_view text = take(rest_.find('\n'));
        take(1);
        return text.ends_with('\r') ? text.substr(0, text.size() - 1) : text;
    }

    /// Takes the mark that starts a run-length encoded row, if it is there.
    bool startsRuns(size_t width) {
        const std::string mark{2, 2, static_cast<char>(width >> 8U), static_cast<char>(width)};
        return width >= 8 && width < 0x8000 && rest_.starts_with(mark) && !take(mark.size()).empty();
    }

private:
    std::string_view rest_;
};

struct Layout {
    PixelSize size;
    bool fromBottom = false;
};

Layout readHeader(Reader& reader) {
    if (reader.take(2) != "#?")
        throw Error("not a Radiance HDR picture");
    for (std::string_view line = reader.line(); !line.empty(); line = reader.line())
        if (line.starts_with("FORMAT=") && !line.starts_with("FORMAT=32-bit_rle_rgbe"))
            throw Error("the HDR picture holds other colours than RGB");
    std::istringstream resolution{std::string(reader.line())};
    std::string rows;
    std::string columns;
    PixelSize size;
    if (!(resolution >> rows >> size.height >> columns >> size.width) || (rows != "-Y" && rows != "+Y") ||
        columns != "+X")
        throw Error("the HDR picture's size line is not '-Y height +X width'");
    checkPictureSize(size);
    return {size, rows == "+Y"};
}

void readRuns(Reader& reader, std::span<Pixel> row, int channel) {
    constexpr size_t repeatFlag = 128;
    for (size_t x = 0; x < row.size();) {
        const size_t code = reader.byte();
        const size_t count = code > repeatFlag ? code - repeatFlag : code;
        if (count == 0 || count > row.size() - x)
            throw Error("the HDR picture is corrupt: a run leaves its row");
        const std::string_view values = reader.take(code > repeatFlag ? 1 : count);
        for (size_t index = 0; index < count; ++index)
            row[x++][channel] = static_cast<uint8_t>(values[index % values.size()]);
    }
}

void readRow(Reader& reader, std::span<Pixel> row) {
    if (reader.startsRuns(row.size())) {
        for (int channel = 0; channel < 4; ++channel)
            readRuns(reader, row, channel);
        return;
    }
    for (Pixel& pixel : row)
        pixel = {reader.byte(), reader.byte(), reader.byte(), reader.byte()};
}

/// Three mantissas share one exponent. It is capped so that sums of many texels stay finite.
Vec3f radianceOf(const Pixel& rgbe) {
    return rgbe.a == 0 ? Vec3f(0) : Vec3f(rgbe) * std::ldexp(1.0F, std::min(rgbe.a - 136, 32));
}

} // namespace

HdrPicture decodeHdr(std::span<const std::byte> encoded) {
    Reader reader(asText(encoded));
    const auto [size, fromBottom] = readHeader(reader);
    // Even in runs, four channels take a byte for every 16 pixels.
    if (size.area() / 16 > encoded.size())
        throw Error("the HDR picture is cut short");
    HdrPicture picture{size, std::vector<Vec3f>(size.area())};
    std::vector<Pixel> row(size.width);
    for (size_t y = 0; y < size.height; ++y) {
        readRow(reader, row);
        for (size_t x = 0; x < size.width; ++x)
            picture.radiance[(fromBottom ? size.height - 1 - y : y) * size.width + x] = radianceOf(row[x]);
    }
    return picture;
}

} // namespace scene
