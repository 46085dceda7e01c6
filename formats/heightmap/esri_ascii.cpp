#include "formats/heightmap/readers.h"

#include <algorithm>
#include <charconv>
#include <map>

namespace scene::heightmap {
namespace {

/// A file's words, in lower case and with decimal points for commas, read through a small buffer.
class Words {
public:
    explicit Words(const Path& path) : file_(openFile(path)) {
        next();
        if (word_.starts_with("\xFF\xFE") || word_.starts_with("\xFE\xFF"))
            throw Error("the text is UTF-16; save it as UTF-8");
        word_ = withoutBom(word_);
        if (word_.empty())
            next();
    }

    /// Empty at the end.
    const std::string& word() const { return word_; }

    void next() {
        constexpr size_t longestWord = 400;
        word_.clear();
        for (; fill() && isSpace(buffer_[position_]); ++position_)
            line_ += buffer_[position_] == '\n' ? 1 : 0;
        for (; fill() && !isSpace(buffer_[position_]) && word_.size() < longestWord; ++position_)
            word_ += plain(buffer_[position_]);
    }

    std::optional<double> number() const {
        const char* end = word_.data() + word_.size();
        double value = 0;
        const auto parsed = std::from_chars(word_.data() + (word_.starts_with('+') ? 1 : 0), end, value);
        return parsed.ec == std::errc() && parsed.ptr == end ? std::optional(value) : std::nullopt;
    }

    double takeNumber() {
        const std::optional<double> value = number();
        if (!value)
            throwUnexpected("a number, set apart by spaces");
        next();
        return *value;
    }

    [[noreturn]] void throwUnexpected(std::string_view expected) const {
        throw Error("line {}: expected {}, not '{}'", line_, expected, word_.substr(0, 30));
    }

private:
    static bool isSpace(char letter) { return letter == ' ' || (letter >= '\t' && letter <= '\r') || letter == '\x1a'; }
    static char plain(char letter) {
        if (letter >= 'A' && letter <= 'Z')
            return static_cast<char>(letter - 'A' + 'a');
        return letter == ',' ? '.' : letter;
    }

    bool fill() {
        if (position_ == size_) {
            size_ = std::fread(buffer_.data(), 1, buffer_.size(), file_.get());
            position_ = 0;
        }
        return position_ < size_;
    }

    std::unique_ptr<std::FILE, CloseFile> file_;
    std::vector<char> buffer_ = std::vector<char>(size_t{1} << 16U);
    size_t position_ = 0;
    size_t size_ = 0;
    size_t line_ = 1;
    std::string word_;
};

using Header = std::map<std::string, double>;

Header readHeader(Words& words) {
    constexpr std::array keys{"ncols",     "nrows",    "xllcorner", "xllcenter", "yllcorner",
                              "yllcenter", "cellsize", "dx",        "dy",        "nodata_value"};
    Header header;
    while (!words.word().empty() && (header.empty() || !words.number())) {
        const std::string key = words.word();
        if (std::find(keys.begin(), keys.end(), key) == keys.end())
            words.throwUnexpected("a key of an ESRI ASCII grid's header, such as ncols");
        words.next();
        header[key] = words.takeNumber();
    }
    return header;
}

double lookUp(const Header& header, const std::string& key, const std::string& otherKey = {}) {
    const auto found = header.contains(otherKey) ? header.find(otherKey) : header.find(key);
    if (found == header.end())
        throw Error("the header has no {}", key);
    return found->second;
}

std::vector<float> readSamples(Words& words, size_t count) {
    std::vector<float> samples;
    samples.reserve(count);
    while (samples.size() < count && !words.word().empty())
        samples.push_back(static_cast<float>(words.takeNumber()));
    if (samples.size() < count)
        throw Error("the file ends after {} of the {} heights that its header promises", samples.size(), count);
    if (!words.word().empty())
        words.throwUnexpected(fmt::format("the end of the file after {} heights", count));
    return samples;
}

/// The coordinate system in the .prj file beside a grid, in lower case. Empty if there is none.
std::string projectionOf(Path name) {
    for (const char* extension : {".prj", ".PRJ"})
        if (std::filesystem::is_regular_file(std::filesystem::symlink_status(name.replace_extension(extension))))
            return toLower(withoutBom(asText(readFile(name))));
    return {};
}

/// Cells of a few centimetres within 90 m of a map's origin are far less likely than degrees.
bool looksLikeDegrees(const HeightGrid& grid) {
    const Vec2 southEast = 2.0 * grid.mapCenter() - grid.northWest;
    return grid.step.x < 0.1 && grid.northWest.x > -181 && southEast.x < 361 && southEast.y > -91 &&
           grid.northWest.y < 91;
}

void findUnits(HeightGrid& grid, const Source& source, const ReadOptions& options, Notes& notes) {
    const std::string projection = projectionOf(source.name);
    const auto mentions = [&](std::string_view text) { return projection.find(text) != std::string::npos; };
    if (!projection.empty()) {
        grid.origin.degrees = projection.starts_with("geog") || mentions(" geographic");
    } else if (!options.cellSize && looksLikeDegrees(grid)) {
        grid.origin.degrees = true;
        notes.emplace_back("the grid is taken to be in degrees; if it is in metres, give its --cell-size");
    }
    if (grid.origin.degrees) {
        grid.metresPerUnit.reset();
    } else if (mentions("foot") || mentions("feet")) {
        const double foot = mentions("foot_us") || mentions("us survey") ? 1200.0 / 3937 : 0.3048;
        grid.metresPerUnit = Vec2(foot);
        takeHeightsIn(foot, grid.heights, options, notes);
    }
}

} // namespace

HeightGrid readEsriAscii(const Source& source, const ReadOptions& options, Notes& notes) {
    Words words(source.file);
    Header header = readHeader(words);
    header.try_emplace("nodata_value", -9999);
    const double columns = lookUp(header, "ncols");
    const double rows = lookUp(header, "nrows");
    checkSize(columns, rows, source.file);

    HeightGrid grid{.heights = {static_cast<size_t>(columns), static_cast<size_t>(rows)}};
    grid.step = {lookUp(header, "cellsize", "dx"), lookUp(header, "cellsize", "dy")};
    const Vec2 lowerLeft(lookUp(header, "xllcorner", "xllcenter"), lookUp(header, "yllcorner", "yllcenter"));
    const Vec2 toSample(header.contains("xllcenter") ? 0 : 0.5, header.contains("yllcenter") ? 0 : 0.5);
    grid.northWest = lowerLeft + (toSample + Vec2(0, rows - 1)) * grid.step;
    grid.heights.noData = static_cast<float>(header["nodata_value"]);
    grid.heights.values = Array<float>::owning(readSamples(words, grid.heights.columns * grid.heights.rows));
    findUnits(grid, source, options, notes);
    return grid;
}

} // namespace scene::heightmap
