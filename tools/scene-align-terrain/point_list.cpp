#include "tools/scene-align-terrain/point_list.h"

#include "formats/json/writer.h"
#include "libscene/core/concatenated.h"
#include "libscene/core/parallel.h"
#include "libscene/terrain/terrain.h"
#include "tools/common/text.h"

#include <fmt/format.h>
#include <glm/ext/quaternion_trigonometric.hpp>
#include <glm/trigonometric.hpp>

#include <algorithm>

namespace scene::cli {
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
std::array<double, resultCount> resultsOf(const Landing& landing, const Vec3& up) {
    const Vec3 point = tidy(landing.point);
    const Vec3 normal = tidy(landing.normal.value_or(Vec3(none)));
    return {
        point.x, point.y, point.z, normal.x, normal.y, normal.z, landing.normal ? slopeOf(*landing.normal, up) : none};
}

} // namespace

Vec3 withHeight(const Vec3& point, double height) {
    return {point.x, std::isnan(point.y) ? height : point.y, point.z};
}

PointList::PointList(Bytes file) : records_(std::move(file), schema()) {
    for (const auto& names : schema().columns)
        columns_.push_back(records_.find(names));
}

std::vector<Vec3> PointList::positions(const HeightGrid* grid) const {
    const bool inWorld = columns_[x] && columns_[z];
    const bool inDegrees = grid && grid->origin.degrees;
    const std::optional<size_t> first = columns_[inWorld ? x : inDegrees ? longitude : easting];
    const std::optional<size_t> second = columns_[inWorld ? z : inDegrees ? latitude : northing];
    if (!first || !second || !(inWorld || grid))
        throw Error("the points need the columns x and z (y is up){}", !grid       ? ""
                                                                       : inDegrees ? ", or longitude and latitude"
                                                                                   : ", or easting and northing");
    const std::optional<size_t> height = inWorld ? columns_[y] : std::nullopt;
    std::vector<Vec3> points(records_.size());
    parallelRanges(points.size(), grain, [&](size_t begin, size_t end) {
        Records::Cells cells;
        for (size_t row = begin; row < end; ++row) {
            records_.read(row, cells);
            const Vec2 given{records_.number(row, cells, *first), records_.number(row, cells, *second)};
            const Vec2 flat = inWorld ? given : grid->worldFromMap(given);
            points[row] = {flat.x, height ? records_.optionalNumber(row, cells, *height).value_or(none) : none, flat.y};
        }
    });
    return points;
}

Site PointList::site(const Landing& landing, const Vec3& up) const {
    Records::Cells cells;
    records_.read(landing.row, cells);
    const auto valueOf = [&](Column column) {
        return columns_[column] ? records_.optionalNumber(landing.row, cells, *columns_[column]) : std::nullopt;
    };
    const std::optional<size_t> nameColumn = records_.find({"name"});
    const std::string name = nameColumn ? records_.text(cells[*nameColumn]) : "";
    return {name.empty() ? fmt::format("point_{}", landing.row + 1) : name,
            {withHeight(landing.point, 0), glm::angleAxis(-glm::radians(valueOf(heading).value_or(0)), up),
             Vec3(valueOf(scale).value_or(1))}};
}

std::string PointList::csv(std::span<const Landing> landings, const Vec3& up) const {
    std::vector<std::string> headings = records_.headings();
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
    std::vector<std::string> pieces(1 + (landings.size() + grain - 1) / grain);
    pieces[0] = csvRow(headings);
    parallelRanges(landings.size(), grain, [&](size_t begin, size_t end) {
        Records::Cells cells;
        fmt::memory_buffer text;
        for (const Landing& landing : landings.subspan(begin, end - begin)) {
            records_.read(landing.row, cells);
            const std::array results = resultsOf(landing, up);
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

std::string PointList::json(std::span<const Landing> landings, const Vec3& up, std::string_view file) const {
    const std::vector<std::string>& headings = records_.headings();
    std::vector<size_t> others;
    for (size_t column = 0; column < headings.size(); ++column)
        if (std::count(columns_.begin(), columns_.begin() + resultCount, column) == 0 && headings[column] != "normal")
            others.push_back(column);

    std::string text;
    JsonWriter out(text);
    out.beginObject().member("file", file).key("points").beginArray();
    Records::Cells cells;
    for (const Landing& landing : landings) {
        const Vec3 point = tidy(landing.point);
        out.beginObject().member("x", point.x).key("y");
        (std::isnan(point.y) ? out.null() : out.value(point.y)).member("z", point.z);
        if (landing.normal)
            out.member("normal", tidy(*landing.normal)).member("slope", slopeOf(*landing.normal, up));
        else
            out.key("normal").null().key("slope").null();
        records_.read(landing.row, cells);
        for (const size_t column : others) {
            if (!records_.isJson())
                out.member(headings[column], std::string_view(records_.text(cells[column])));
            else if (!cells[column].empty())
                out.key(headings[column]).raw(cells[column]);
        }
        out.endObject();
    }
    out.endArray().endObject();
    // Members that pass through keep their own spacing, in which a line break is never part of a string.
    std::erase_if(text, [](char letter) { return letter == '\n' || letter == '\r'; });
    return text + '\n';
}

} // namespace scene::cli
