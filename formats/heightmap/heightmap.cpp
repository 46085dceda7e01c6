#include "formats/heightmap/readers.h"
#include "libscene/core/limits.h"

#include <algorithm>
#include <cerrno>
#include <system_error>

namespace scene::heightmap {
namespace {

struct Reader {
    std::string_view format;
    HeightGrid (*read)(const Source&, const ReadOptions&, Notes&);
};

constexpr std::array<Reader, 4> readers{
    {{"tif", readGeoTiff}, {"tiff", readGeoTiff}, {"asc", readEsriAscii}, {"png", readPng}}};

const Reader* findReader(std::string_view format) {
    const auto* found =
        std::find_if(readers.begin(), readers.end(), [&](const Reader& row) { return row.format == format; });
    return found == readers.end() ? nullptr : found;
}

void checkFrame(const HeightGrid& grid) {
    if (grid.origin.degrees && !(std::abs(grid.origin.position.y) < 90))
        throw Error(
            "the grid is in degrees, but its origin would be at latitude {}; --geo-origin takes LONGITUDE,LATITUDE",
            grid.origin.position.y);
    constexpr double farthest = 1e12;
    const Vec2 spacing = grid.spacing();
    if (!(spacing.x > 0 && spacing.y > 0 && glm::length(spacing) < farthest))
        throw Error("the cell size must be a positive number, not {} by {}", spacing.x, spacing.y);
    if (!(glm::length(grid.worldFromMap(grid.northWest)) < farthest))
        throw Error("the grid's position on the map is out of range");
    if (!(std::abs(grid.heights.scale) < farthest && std::abs(grid.heights.offset) < farthest))
        throw Error("the scale of the grid's heights is out of range");
}

} // namespace

std::unique_ptr<std::FILE, CloseFile> openFile(const Path& path) {
    std::unique_ptr<std::FILE, CloseFile> file(std::fopen(path.c_str(), "rbe"));
    if (!file)
        throw Error("cannot read it: {}", std::generic_category().message(errno));
    return file;
}

size_t mostBytes(const Path& file) {
    if (!std::filesystem::is_regular_file(file))
        return limits::decodedBytes;
    return std::min(limits::decodedBytes, limits::expansionOf(std::filesystem::file_size(file)));
}

void checkSize(double columns, double rows, const Path& file) {
    const size_t mostSamples = mostBytes(file) / sizeof(float);
    if (!(columns >= 2 && rows >= 2) || columns != std::floor(columns) || rows != std::floor(rows))
        throw Error("a grid needs a whole number of columns and rows, at least 2 by 2, not {} by {}", columns, rows);
    if (columns * rows > static_cast<double>(mostSamples))
        throw Error("the grid has {} by {} samples, and the limit is {} in all for a file of this size", columns, rows,
                    mostSamples);
}

void takeHeightsIn(double metresPerUnit, Heights& heights, const ReadOptions& options, Notes& notes) {
    if (metresPerUnit == 1 || options.heightScale)
        return;
    heights.scale *= metresPerUnit;
    heights.offset *= metresPerUnit;
    notes.push_back(
        fmt::format("the map's unit is {:.4g} m, and heights are taken to be in it too; --height-scale overrides that",
                    metresPerUnit));
}

bool recognises(std::string_view format) {
    return findReader(format) != nullptr;
}

HeightGrid read(const Source& source, const ReadOptions& options, Notes& notes) {
    const Reader* reader = findReader(source.format);
    if (!reader)
        throw Error("'{}' is not a format of elevation grids", source.format);
    HeightGrid grid = reader->read(source, options, notes);
    if (!grid.georeferenced) {
        if (!options.cellSize)
            throw Error("the grid does not say how far apart its samples are; give --cell-size in metres");
        grid.step = Vec2(*options.cellSize);
        grid.northWest = {0, grid.step.y * static_cast<double>(grid.heights.rows - 1)};
    }
    if (options.cellSize)
        grid.metresPerUnit = *options.cellSize / grid.step;
    if (options.heightScale)
        grid.heights.scale = *options.heightScale;
    grid.origin.position = options.geoOrigin.value_or(grid.mapCenter());
    checkFrame(grid);
    return grid;
}

} // namespace scene::heightmap
