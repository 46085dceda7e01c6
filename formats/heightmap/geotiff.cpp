#include "formats/heightmap/tiff.h"

#include <geo_normalize.h>
#include <geotiff.h>
#include <geovalues.h>

namespace scene::heightmap {
namespace {

// NOLINTNEXTLINE(cert-dcl50-cpp): libgeotiff's callback is variadic.
void ignoreMessage(GTIF* /*keys*/, int /*level*/, const char* /*format*/, ...) {}

/// Zero if the key is not there.
uint16_t codeOf(GTIF* keys, geokey_t key) {
    uint16_t code = 0;
    GTIFKeyGetSHORT(keys, key, &code, 0, 1);
    return code;
}

std::optional<double> metresIn(uint16_t unit) {
    switch (unit) {
        case Linear_Meter: return 1;
        case Linear_Foot: return 0.3048;
        case Linear_Foot_US_Survey: return 1200.0 / 3937;
        default: return std::nullopt;
    }
}

double mapUnit(GTIF* keys) {
    if (const std::optional<double> stated = metresIn(codeOf(keys, ProjLinearUnitsGeoKey)))
        return *stated;
    // This opens PROJ's database, which is slow.
    GTIFDefn definition{};
    return GTIFGetDefn(keys, &definition) != 0 && definition.UOMLengthInMeters > 0 ? definition.UOMLengthInMeters : 1;
}

/// Sets where the first sample is and the steps from it, of which the second is negative if the rows run north.
bool locate(GTIF* keys, HeightGrid& grid) {
    // Far apart, so that the rounding of map positions does not add up over the grid.
    constexpr double span = 65536;
    const double first = codeOf(keys, GTRasterTypeGeoKey) == RasterPixelIsPoint ? 0 : 0.5;
    std::array<Vec2, 3> points{Vec2(first), Vec2(first + span, first), Vec2(first, first + span)};
    for (Vec2& point : points)
        if (GTIFImageToPCS(keys, &point.x, &point.y) == 0)
            return false;
    const Vec2 across = (points[1] - points[0]) / span;
    const Vec2 down = (points[2] - points[0]) / span;
    if (std::abs(across.y) + std::abs(down.x) > 1e-9 * across.x)
        throw Error("the grid is rotated or mirrored on its map; resample it north up, as gdalwarp does");
    grid.northWest = points[0];
    grid.step = {across.x, -down.y};
    return true;
}

void findUnits(GTIF* keys, HeightGrid& grid, const ReadOptions& options, Notes& notes) {
    const uint16_t model = codeOf(keys, GTModelTypeGeoKey);
    const uint16_t projected = codeOf(keys, ProjectedCSTypeGeoKey);
    const uint16_t geographic = codeOf(keys, GeographicTypeGeoKey);
    grid.origin.degrees = model == ModelTypeGeographic || (model == 0 && projected == 0 && geographic != 0);
    if (const uint16_t code = grid.origin.degrees ? geographic : projected; code != 0 && code != KvUserDefined)
        grid.origin.crs = fmt::format("EPSG:{}", code);
    const double unit = grid.origin.degrees ? 1 : mapUnit(keys);
    grid.metresPerUnit = grid.origin.degrees ? std::nullopt : std::optional(Vec2(unit));
    if (const std::optional<double> vertical = metresIn(codeOf(keys, VerticalUnitsGeoKey))) {
        grid.heights.scale *= *vertical;
        grid.heights.offset *= *vertical;
    } else {
        takeHeightsIn(unit, grid.heights, options, notes);
    }
}

} // namespace

HeightGrid readGeoTiff(const Source& source, const ReadOptions& options, Notes& notes) {
    const Tiff file(source.file);
    const std::unique_ptr<GTIF, void (*)(GTIF*)> keys(GTIFNewEx(file.handle(), ignoreMessage, nullptr), GTIFFree);
    if (!keys)
        throw Error("the GeoTIFF's keys are damaged");
    HeightGrid grid;
    grid.georeferenced = locate(keys.get(), grid);
    const bool bottomUp = grid.step.y < 0;
    grid.heights = file.readHeights(bottomUp);
    if (bottomUp) {
        grid.step.y = -grid.step.y;
        grid.northWest.y += grid.step.y * static_cast<double>(grid.heights.rows - 1);
    }
    if (grid.georeferenced)
        findUnits(keys.get(), grid, options, notes);
    return grid;
}

} // namespace scene::heightmap
