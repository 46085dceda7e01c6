#include "formats/table/point_list.h"

#include "formats/table/csv.h"
#include "libscene/base/concatenated.h"
#include "libscene/base/json_writer.h"
#include "libscene/base/parallel.h"
#include "libscene/ops/terrain/ground.h"

#include <fmt/format.h>
#include <glm/ext/quaternion_trigonometric.hpp>
#include <glm/gtc/quaternion.hpp>
#include <glm/trigonometric.hpp>

#include <algorithm>
#include <unordered_set>

namespace scene {
namespace {

/// The first seven are what a run writes.
enum Column : uint8_t { x, y, z, nx, ny, nz, slope, easting, northing, longitude, latitude, heading, scale };
constexpr size_t resultCount = slope + 1;

constexpr double none = std::numeric_limits<double>::quiet_NaN();

/// Rows to a task.
constexpr size_t grain = 2048;

RecordSchema schema() {
    return {{{"x", "pointx", "positionx", "posx"},
             {"y", "pointy", "positiony", "posy"},
             {"z", "pointz", "positionz", "posz"},
             {"nx", "normalx"},
             {"ny", "normaly"},
             {"nz", "normalz"},
             {"slope"},
             {"easting", "east"},
             {"northing", "north"},
             {"longitude", "lon", "long", "lng"},
             {"latitude", "lat"},
             {"heading"},
             {"scale"}},
            {{"x", "y", "z"}, {"x", "z"}}};
}

/// Nanometres and nanodegrees: what is finer is rounding, and only makes the numbers long.
double tidy(double value) {
    return std::abs(value) < 1e6 ? std::round(value * 1e9) / 1e9 + 0.0 : value;
}

Vec3 tidy(const Vec3& vector) {
    return {tidy(vector.x), tidy(vector.y), tidy(vector.z)};
}

double slopeOf(const Vec3& normal, const Vec3& up) {
    return tidy(glm::degrees(angleBetween(normal, up)));
}

/// Not a number for a cell that stays empty.
std::array<double, resultCount> resultsOf(const PlacedPoint& placed, const Vec3& up) {
    const Vec3 point = tidy(placed.point);
    const Vec3 normal = tidy(placed.normal.value_or(Vec3(none)));
    return {
        point.x, point.y, point.z, normal.x, normal.y, normal.z, placed.normal ? slopeOf(*placed.normal, up) : none};
}

/// Whether a cell can be a JSON number without losing anything, as a postcode's leading zero or an id's last digits.
bool isPlainNumber(std::string_view text) {
    const std::string_view digits = text.substr(text.starts_with('-') ? 1 : 0);
    const std::string_view whole = digits.substr(0, digits.find('.'));
    const std::string_view fraction = digits.substr(std::min(whole.size() + 1, digits.size()));
    const auto isDigits = [](std::string_view part) {
        return !part.empty() && part.find_first_not_of("0123456789") == std::string_view::npos;
    };
    return isDigits(whole) && whole.size() <= 15 && (whole.size() == 1 || whole.front() != '0') &&
           (whole.size() == digits.size() || isDigits(fraction));
}

} // namespace

PointList::PointList(Bytes file, Notes& notes)
    : records_(std::move(file), schema(), notes), headings_(records_.headings()), onMap_(headings_.size()) {
    for (const auto& names : schema().columns)
        columns_.push_back(records_.find(names));
    // The tools keep their own extras under the first two, and JSON has the normal under the third.
    std::unordered_set<std::string> taken{"libscene", "MSFT_screencoverage", "normal"};
    for (size_t column = 0; column < headings_.size(); ++column) {
        std::string& text = headings_[column];
        // A list that a run has written has a normal of null for each miss.
        if (text == "normal" && records_.isJson())
            continue;
        while (text.empty() || !taken.insert(text).second)
            text = fmt::format("{}_{}", text.empty() ? "column" : text, column + 1);
    }
    // Without a normal beside it, a slope is the user's own and not an earlier run's.
    if (const std::optional<size_t> own = columns_[nx] ? std::nullopt : std::exchange(columns_[slope], std::nullopt))
        rename(*own, "input_" + headings_[*own]);
}

void PointList::rename(size_t column, const std::string& heading) {
    const bool taken = std::ranges::count(headings_, heading) > 0;
    headings_[column] = taken ? fmt::format("{}_{}", heading, column + 1) : heading;
}

std::vector<Vec3> PointList::read(size_t first, std::optional<size_t> height, size_t second) const {
    std::vector<Vec3> points(records_.size());
    parallelRanges(points.size(), grain, [&](size_t begin, size_t end) {
        Records::Cells cells;
        for (size_t row = begin; row < end; ++row) {
            records_.read(row, cells);
            points[row] = {records_.number(row, cells, first),
                           height ? records_.optionalNumber(row, cells, *height).value_or(none) : none,
                           records_.number(row, cells, second)};
        }
    });
    return points;
}

std::vector<Vec3> PointList::positions(const std::optional<GeoOrigin>& origin, const Box& terrain, Notes& notes) {
    const auto fromMap = [&](const Vec2& position) {
        const Vec2 flat = worldFromMap(*origin, position, inXZ(terrain.center()));
        return Vec3(flat.x, none, flat.y);
    };
    const auto isOver = [&](const Vec3& point) {
        return glm::clamp(inXZ(point), inXZ(terrain.min), inXZ(terrain.max)) == inXZ(point);
    };
    const bool inDegrees = origin && origin->degrees;
    const std::array<Column, 2> named{inDegrees ? longitude : easting, inDegrees ? latitude : northing};
    const std::array<Column, 2> pair = columns_[named[0]] && columns_[named[1]] ? named : std::array{x, y};
    if (columns_[x] && columns_[z]) {
        std::vector<Vec3> points = read(*columns_[x], columns_[y], *columns_[z]);
        if (!origin)
            return points;
        // Map programs write east, north and height as X, Y and Z.
        const auto inWorld = std::ranges::count_if(points, isOver);
        const auto onMap = std::ranges::count_if(points, [&](const Vec3& point) { return isOver(fromMap(point)); });
        if (onMap <= inWorld || (inWorld > 0 && isOver(fromMap(Vec2(0)))))
            return points;
        notes.add(Code::assumed,
                  "x and y lie on the terrain's map, so they are taken as east and north, and z as a height");
    }
    if (!origin || !columns_[pair[0]] || !columns_[pair[1]])
        throw Error("the points need the columns x and z (y is up){}", !origin     ? ""
                                                                       : inDegrees ? ", or longitude and latitude"
                                                                                   : ", or easting and northing");
    std::vector<Vec3> points = read(*columns_[pair[0]], std::nullopt, *columns_[pair[1]]);
    for (Vec3& point : points)
        point = fromMap(inXZ(point));
    for (const Column column : pair)
        onMap_[*columns_[column]] = true;
    for (const Column column : {x, y, z})
        if (const std::optional<size_t> place = std::exchange(columns_[column], std::nullopt))
            rename(*place, onMap_[*place] ? std::string(schema().columns[named[column]].front())
                                          : "input_" + headings_[*place]);
    return points;
}

Placement PointList::placement(const PlacedPoint& placed, const Vec3& up) const {
    Records::Cells cells;
    records_.read(placed.row, cells);
    const auto valueOf = [&](Column column) {
        return columns_[column] ? records_.optionalNumber(placed.row, cells, *columns_[column]) : std::nullopt;
    };
    const std::optional<size_t> nameColumn = records_.find({"name"});
    const std::string name = nameColumn ? records_.text(cells[*nameColumn]) : "";
    std::string extras;
    JsonWriter json(extras);
    json.beginObject();
    for (size_t column = 0; column < cells.size(); ++column) {
        const std::string text = records_.text(cells[column]);
        const auto isFor = [&](Column use) { return columns_[use] == column; };
        if (text.empty() || column == nameColumn || onMap_[column] ||
            std::ranges::any_of(std::array{x, y, z, heading, scale}, isFor))
            continue;
        json.key(headings_[column]);
        if (records_.isJson())
            json.raw(cells[column]);
        else if (isPlainNumber(text))
            json.raw(text);
        else
            json.value(std::string_view(text));
    }
    json.endObject();
    return {name.empty() ? fmt::format("point_{}", placed.row + 1) : name,
            {withHeight(placed.point, 0), glm::angleAxis(-glm::radians(valueOf(heading).value_or(0)), up),
             Vec3(valueOf(scale).value_or(1))},
            extras == "{}" ? "" : extras};
}

std::string PointList::csv(std::span<const PlacedPoint> points, const Vec3& up) const {
    std::vector<std::string> headings = headings_;
    for (size_t column = 0; column < headings.size(); ++column)
        if (records_.headings()[column].empty())
            headings[column].clear();
    const RecordSchema names = schema();
    std::vector<std::optional<size_t>> resultIn(headings.size());
    for (size_t result = 0; result < resultCount; ++result) {
        if (const std::optional<size_t> column = columns_[result]) {
            resultIn[*column] = result;
        } else {
            resultIn.emplace_back(result);
            headings.emplace_back(names.columns[result].front());
        }
    }
    std::vector<std::string> pieces(1 + (points.size() + grain - 1) / grain);
    pieces[0] = csvRow(headings);
    parallelRanges(points.size(), grain, [&](size_t begin, size_t end) {
        Records::Cells cells;
        fmt::memory_buffer text;
        for (const PlacedPoint& placed : points.subspan(begin, end - begin)) {
            records_.read(placed.row, cells);
            const std::array results = resultsOf(placed, up);
            for (size_t column = 0; column < resultIn.size(); ++column) {
                // Our own numbers need no escaping, which would take longer than writing them.
                if (const std::optional<size_t> result = resultIn[column]; !result) {
                    text.append(csvCell(records_.text(cells[column])));
                } else if (!std::isnan(results[*result])) {
                    fmt::format_to(fmt::appender(text), "{}", results[*result]);
                }
                text.push_back(column + 1 < resultIn.size() ? ',' : '\n');
            }
        }
        pieces[1 + begin / grain] = fmt::to_string(text);
    });
    return concatenated(std::move(pieces));
}

std::string PointList::json(std::span<const PlacedPoint> points, const Vec3& up, std::string_view file) const {
    std::vector<size_t> others;
    for (size_t column = 0; column < headings_.size(); ++column)
        if (std::count(columns_.begin(), columns_.begin() + resultCount, column) == 0 && headings_[column] != "normal")
            others.push_back(column);

    std::string text;
    JsonWriter out(text);
    out.beginObject().member("file", file).key("points").beginArray();
    Records::Cells cells;
    for (const PlacedPoint& placed : points) {
        const Vec3 point = tidy(placed.point);
        out.beginObject().member("x", point.x).key("y");
        (std::isnan(point.y) ? out.null() : out.value(point.y)).member("z", point.z);
        if (placed.normal)
            out.member("normal", tidy(*placed.normal)).member("slope", slopeOf(*placed.normal, up));
        else
            out.key("normal").null().key("slope").null();
        records_.read(placed.row, cells);
        for (const size_t column : others) {
            if (!records_.isJson())
                out.member(headings_[column], std::string_view(records_.text(cells[column])));
            else if (!cells[column].empty())
                out.key(headings_[column]).raw(cells[column]);
        }
        out.endObject();
    }
    out.endArray().endObject();
    // Members that pass through keep their own spacing, in which a line break is never part of a string.
    std::erase_if(text, [](char letter) { return letter == '\n' || letter == '\r'; });
    return text + '\n';
}

} // namespace scene
