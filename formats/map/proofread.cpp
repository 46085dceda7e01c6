#include "formats/map/proofread.h"

#include "formats/io/file.h"
#include "libscene/base/error.h"
#include "libscene/base/limits.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <map>

namespace scene::map {
namespace {

/// Beyond 1e30, as all holes may be.
constexpr std::string_view hole = "-3e38";

bool isSpace(char letter) {
    return letter == ' ' || (letter >= '\t' && letter <= '\r') || letter == '\x1a';
}

std::optional<double> finiteNumber(std::string_view word) {
    std::string pointed;
    if (const size_t comma = word.find(','); comma != std::string_view::npos) {
        word = pointed.assign(word);
        pointed[comma] = '.';
    }
    const char* end = word.data() + word.size();
    double value = 0;
    const auto parsed = std::from_chars(word.data() + (word.starts_with('+') ? 1 : 0), end, value);
    return parsed.ec == std::errc() && parsed.ptr == end && std::isfinite(value) ? std::optional(value) : std::nullopt;
}

/// As GRASS, R and the C libraries of Linux and Windows print what is not a number.
bool meansNoData(std::string_view word) {
    constexpr auto spellings = std::to_array<std::string_view>(
        {"*", "null", "na", "nan", "nan(ind)", "inf", "infinity", "1.#ind", "1.#qnan", "1.#inf"});
    const size_t sign = word.starts_with('-') || word.starts_with('+') ? 1 : 0;
    return std::ranges::count(spellings, toLower(word.substr(sign, word.find_last_not_of('0') + 1 - sign))) > 0;
}

class AsciiGrid {
public:
    explicit AsciiGrid(std::string_view text) : text_(text), word_(withoutBom(text).substr(0, 0)) { next(); }

    /// Returns the number of samples.
    size_t checkHeader() {
        constexpr std::array keys{"ncols",     "nrows",    "xllcorner", "xllcenter", "yllcorner",
                                  "yllcenter", "cellsize", "dx",        "dy",        "nodata_value"};
        bool plain = word_.data() == text_.data();
        while (!word_.empty() && (header_.empty() || !(finiteNumber(word_) || isHole()))) {
            const std::string key = toLower(word_);
            if (std::find(keys.begin(), keys.end(), key) == keys.end())
                throwUnexpected("a key of an ESRI ASCII grid's header, such as ncols");
            plain = plain && (header_.empty() || gap_.find_first_not_of("\r\n") == std::string_view::npos);
            next();
            if (const std::optional<double> value = finiteNumber(word_))
                header_[key] = *value;
            else if (key == "nodata_value")
                noData_ = toLower(word_);
            else
                throwUnexpected("a number");
            next();
        }
        const std::string header = plainHeader();
        constexpr ptrdiff_t longestHeader = 900;
        if (!plain || !noData_.empty() || header_.contains("xllcenter") != header_.contains("yllcenter") ||
            gap_.find_first_of("\r\n") == std::string_view::npos || word_.data() - text_.data() > longestHeader)
            replace({text_.data(), word_.data()}, header);
        return static_cast<size_t>(stated("ncols") * stated("nrows"));
    }

    void checkSamples(size_t count, const std::function<void(std::string_view)>& passed) {
        for (size_t sample = 0; sample < count; ++sample, next()) {
            if (word_.empty())
                throw Error("the file ends after {} of the {} heights that its header promises", sample, count);
            if (!finiteNumber(word_)) {
                if (!isHole())
                    throwUnexpected("a number, set apart by spaces");
                replace(word_, hole);
            }
            if (sample % (1U << 20U) == 0)
                passed({text_.data(), word_.data()});
        }
        if (!word_.empty())
            throwUnexpected(fmt::format("the end of the file after {} heights", count));
    }

    /// Empty if nothing had to change.
    std::string takeCopy() { return std::move(copy_.empty() ? copy_ : copy_.append(text_.substr(copied_))); }

private:
    void next() {
        const char* end = text_.data() + text_.size();
        const char* from = word_.data() + word_.size();
        const char* start = std::find_if(from, end, [](char letter) { return !isSpace(letter); });
        gap_ = {from, start};
        word_ = {start, std::find_if(start, end, [](char letter) { return isSpace(letter); })};
    }

    bool isHole() const { return meansNoData(word_) || toLower(word_) == noData_; }

    double stated(const std::string& key, const std::string& otherKey = {}) const {
        const auto found = header_.find(header_.contains(otherKey) ? otherKey : key);
        if (found == header_.end())
            throw Error("the header has no {}", key);
        return found->second;
    }

    std::string plainHeader() const {
        checkSize(stated("ncols"), stated("nrows"), text_.size());
        const double width = stated("cellsize", "dx");
        const double depth = stated("cellsize", "dy");
        if (!(width > 0 && depth > 0))
            throw Error("the cell size must be a positive number, not {} by {}", width, depth);
        return fmt::format("ncols {}\nnrows {}\nxllcorner {}\nyllcorner {}\ndx {}\ndy {}\nnodata_value {}\n",
                           stated("ncols"), stated("nrows"),
                           stated("xllcorner", "xllcenter") - (header_.contains("xllcenter") ? width / 2 : 0),
                           stated("yllcorner", "yllcenter") - (header_.contains("yllcenter") ? depth / 2 : 0), width,
                           depth, header_.contains("nodata_value") ? stated("nodata_value") : -9999);
    }

    void replace(std::string_view part, std::string_view with) {
        const auto start = static_cast<size_t>(part.data() - text_.data());
        copy_.append(text_.substr(copied_, start - copied_)).append(with);
        copied_ = start + part.size();
    }

    [[noreturn]] void throwUnexpected(std::string_view expected) const {
        throw Error(At("line {}", 1 + std::count(text_.data(), word_.data(), '\n')), "expected {}, not '{}'", expected,
                    word_.substr(0, 30));
    }

    std::string_view text_;
    /// Empty at the end.
    std::string_view word_;
    std::string_view gap_;
    std::map<std::string, double> header_;
    /// The header's no-data value, if that is not a number.
    std::string noData_;
    std::string copy_;
    size_t copied_ = 0;
};

} // namespace

size_t mostBytes(size_t fileSize) {
    return std::min(limits::decodedBytes, limits::expansionOf(fileSize));
}

void checkSize(double columns, double rows, size_t fileSize) {
    const size_t mostSamples = mostBytes(fileSize) / sizeof(float);
    if (!(columns >= 2 && rows >= 2) || columns != std::floor(columns) || rows != std::floor(rows))
        throw Error("a grid needs a whole number of columns and rows, at least 2 by 2, not {} by {}", columns, rows);
    if (columns * rows > static_cast<double>(mostSamples))
        throw Error(Code::pastLimit,
                    "the grid has {} by {} samples, and the limit is {} in all for a file of this size", columns, rows,
                    mostSamples);
}

Bytes plainAsciiGrid(const Bytes& file, const std::function<void(std::string_view)>& passed) {
    const std::string_view text = asText(file);
    if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
        throw Error("the text is UTF-16; save it as UTF-8");
    AsciiGrid grid(text);
    grid.checkSamples(grid.checkHeader(), passed);
    std::string copy = grid.takeCopy();
    return copy.empty() ? file : Bytes::owning(std::move(copy));
}

std::optional<double> statedFoot(std::string_view tiff, UnitKey key) {
    // Zero past the end of the file.
    const auto number = [&](uint64_t place, size_t size) {
        uint64_t value = 0;
        for (size_t byte = 0; byte < size && place < tiff.size() && size <= tiff.size() - place; ++byte)
            value = value << 8U | static_cast<uint8_t>(tiff[place + (tiff[0] == 'M' ? byte : size - 1 - byte)]);
        return value;
    };
    constexpr uint64_t bigTiff = 43;
    constexpr uint64_t keyDirectoryTag = 34735;
    const size_t wide = number(2, 2) == bigTiff ? 8 : 4;
    const size_t countSize = wide == 8 ? 8 : 2;
    const uint64_t tags = number(wide, wide);
    uint64_t keys = UINT64_MAX / 2;
    for (uint64_t tag = 0; tag < std::min<uint64_t>(number(tags, countSize), UINT16_MAX); ++tag)
        if (const uint64_t entry = tags + countSize + tag * (4 + 2 * wide); number(entry, 2) == keyDirectoryTag)
            keys = number(entry + 4 + wide, wide);
    for (uint64_t row = 1; row <= number(keys + 6, 2); ++row)
        if (const uint64_t unit = number(keys + 8 * row + 6, 2);
            number(keys + 8 * row, 2) == static_cast<uint64_t>(key) && (unit == 9002 || unit == 9003))
            return unit == 9002 ? foot : surveyFoot;
    return std::nullopt;
}

} // namespace scene::map
