#include "formats/map/gdal/raster.h"

#include "formats/map/gdal/confine.h"
#include "formats/map/gdal/system.h"
#include "formats/map/proofread.h"
#include "formats/map/protocol.h"

#include <gdal_pam.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

namespace scene::gdal {
namespace {

using map::GridHeader;
using map::SampleType;
using Dataset = std::unique_ptr<void, decltype(&GDALClose)>;

std::string_view textOf(const char* text) {
    return text != nullptr ? text : "";
}

Dataset open(const std::string& name, std::string_view format) {
    const bool tiff = format.starts_with("tif");
    const std::array<const char*, 2> drivers{tiff ? "GTiff" : format == "png" ? "PNG" : "AAIGrid", nullptr};
    Dataset dataset(GDALOpenEx(name.c_str(), GDAL_OF_RASTER | GDAL_OF_VERBOSE_ERROR, drivers.data(), nullptr, nullptr),
                    GDALClose);
    if (!dataset || GDALGetRasterCount(dataset.get()) == 0)
        throw Error("not a readable {}: {}", tiff ? "TIFF" : format == "png" ? "PNG" : "ESRI ASCII grid", lastError());
    // GDAL would open that file, wherever it is, when it looks for a mask.
    if (GDALGetMetadataItem(dataset.get(), "OVERVIEW_FILE", "OVERVIEWS") != nullptr)
        throw Error("its metadata refers to another file, which is not read; remove OVERVIEW_FILE from it");
    return dataset;
}

/// Returns the rows in one block.
int checkBlocks(GDALRasterBandH band, size_t fileSize) {
    int columns = 0;
    int rows = 0;
    GDALGetBlockSize(band, &columns, &rows);
    const double bytes = static_cast<double>(columns) * rows * GDALGetRasterCount(GDALGetBandDataset(band)) *
                         GDALGetDataTypeSizeBytes(GDALGetRasterDataType(band));
    if (!(bytes > 0) || bytes > static_cast<double>(map::mostBytes(fileSize)))
        throw Error("the file's tiles or rows have an impossible size");
    return rows;
}

void checkHoldsHeights(GDALRasterBandH band) {
    const GDALColorInterp meaning = GDALGetRasterColorInterpretation(band);
    if (meaning >= GCI_PaletteIndex && meaning <= GCI_YCbCr_CrBand)
        throw Error("it is a colour picture, not a grid of heights, which must be grey");
    if (GDALDataTypeIsComplex(GDALGetRasterDataType(band)) != 0 ||
        textOf(GDALGetMetadataItem(band, "PIXELTYPE", "IMAGE_STRUCTURE")) == "SIGNEDBYTE")
        throw Error("its type of samples is not supported; store them as 16-bit integers or 32-bit floats");
}

/// The bands in which zero marks a hole. GDAL's own mask leaves out an alpha band of floats, or one beside no-data.
std::vector<GDALRasterBandH> masksOf(GDALRasterBandH band) {
    std::vector<GDALRasterBandH> masks;
    if ((GDALGetMaskFlags(band) & (GMF_ALL_VALID | GMF_NODATA | GMF_ALPHA)) == 0)
        masks.push_back(GDALGetMaskBand(band));
    GDALDatasetH dataset = GDALGetBandDataset(band);
    if (GDALRasterBandH last = GDALGetRasterBand(dataset, GDALGetRasterCount(dataset));
        GDALGetRasterColorInterpretation(last) == GCI_AlphaBand)
        masks.push_back(last);
    return masks;
}

/// A strip at a time, so that neither the file nor GDAL's blocks stay in memory beside the samples.
template <class Sample>
void readSamples(GDALRasterBandH band, std::span<const GDALRasterBandH> masks, GDALDataType type, Sample hole,
                 bool bottomUp, const Bytes& file, const process::Share& share) {
    const int columns = GDALGetRasterBandXSize(band);
    const int rows = GDALGetRasterBandYSize(band);
    const int blockRows = checkBlocks(band, file.size());
    for (GDALRasterBandH mask : masks)
        checkBlocks(mask, file.size());
    const int stripRows = blockRows * std::max(1, (1 << 18) / columns / blockRows);
    const auto width = static_cast<size_t>(columns);
    auto* samples = reinterpret_cast<Sample*>(share(width * rows * sizeof(Sample)).data());
    std::vector<uint8_t> valid;
    for (int top = 0; top < rows; top += stripRows) {
        const int count = std::min(stripRows, rows - top);
        const auto read = [&](GDALRasterBandH from, void* into, GDALDataType as) {
            if (GDALRasterIO(from, GF_Read, 0, top, columns, count, into, columns, count, as, 0, 0) != CE_None)
                throw Error("the samples cannot be read: {}", lastError());
        };
        Sample* strip = samples + width * top;
        read(band, strip, type);
        for (GDALRasterBandH mask : masks) {
            valid.resize(width * count);
            read(mask, valid.data(), GDT_Byte);
            for (size_t sample = 0; sample < valid.size(); ++sample)
                strip[sample] = valid[sample] != 0 ? strip[sample] : hole;
        }
        process::releasePages(asText(file));
    }
    for (int row = 0; bottomUp && row < rows / 2; ++row)
        std::swap_ranges(samples + width * row, samples + width * (row + 1), samples + width * (rows - 1 - row));
}

/// 16-bit integers stay as they are, unless a mask needs a value for holes and they have none.
void readSamples(GDALRasterBandH band, GridHeader& grid, bool bottomUp, const Bytes& file,
                 const process::Share& share) {
    const std::vector<GDALRasterBandH> masks = masksOf(band);
    const GDALDataType type = GDALGetRasterDataType(band);
    const auto read = [&]<class Sample>(Sample hole, SampleType kept, GDALDataType as) {
        grid.type = kept;
        readSamples(band, masks, as, hole, bottomUp, file, share);
    };
    const auto marksHoles = [&](float least, float most) {
        return grid.noData >= least && grid.noData <= most && grid.noData == std::floor(*grid.noData);
    };
    if (type == GDT_Int16 && (masks.empty() || marksHoles(INT16_MIN, INT16_MAX)))
        read(static_cast<int16_t>(masks.empty() ? 0 : *grid.noData), SampleType::int16, GDT_Int16);
    else if ((type == GDT_UInt16 || type == GDT_Byte) && (masks.empty() || marksHoles(0, UINT16_MAX)))
        read(static_cast<uint16_t>(masks.empty() ? 0 : *grid.noData), SampleType::uint16, GDT_UInt16);
    else
        read(std::numeric_limits<float>::quiet_NaN(), SampleType::float32, GDT_Float32);
}

/// Where the samples are on their map.
struct Layout {
    Vec2 first{0};
    /// To the next column, and to the next row.
    Mat2 step{1, 0, 0, -1};
    /// The last column and row.
    Vec2 last{0};
    bool georeferenced = false;

    Vec2 center() const { return first + step * last / 2.0; }
    Vec2 reach() const { return (glm::abs(step[0]) * last.x + glm::abs(step[1]) * last.y) / 2.0; }

    /// Cells of a few centimetres within 90 m of a map's origin are far less likely than degrees.
    bool looksLikeDegrees() const {
        const Vec2 low = center() - reach();
        const Vec2 high = center() + reach();
        return glm::length(step[0]) < 0.1 && low.x > -181 && high.x < 361 && low.y > -91 && high.y < 91;
    }
};

Layout layoutOf(GDALDatasetH dataset, const ReadOptions& options) {
    const Vec2 last(GDALGetRasterXSize(dataset) - 1, GDALGetRasterYSize(dataset) - 1);
    std::array<double, 6> terms{};
    if (GDALGetGeoTransform(dataset, terms.data()) == CE_None ||
        (GDALGetGCPCount(dataset) >= 3 &&
         GDALGCPsToGeoTransform(GDALGetGCPCount(dataset), GDALGetGCPs(dataset), terms.data(), FALSE) != 0)) {
        const Mat2 step(terms[1], terms[4], terms[2], terms[5]);
        return {Vec2(terms[0], terms[3]) + step * Vec2(0.5), step, last, true};
    }
    if (!options.cellSize)
        throw Error("the grid does not say how far apart its samples are; give --cell-size in metres");
    return {{0, *options.cellSize * last.y}, Mat2(*options.cellSize, 0, 0, -*options.cellSize), last};
}

bool isOnEarth(const System& system) {
    return system.IsProjected() != 0 || system.IsGeographic() != 0;
}

System systemOf(GDALDatasetH dataset, const Layout& layout, const Bytes& file, const Path& path,
                const ReadOptions& options, Notes& notes) {
    OGRSpatialReferenceH own =
        GDALGetGCPCount(dataset) > 0 ? GDALGetGCPSpatialRef(dataset) : GDALGetSpatialRef(dataset);
    const System* stated = System::FromHandle(own);
    // The ASCII driver does not look into the .aux.xml.
    if (auto* stored = dynamic_cast<GDALPamDataset*>(GDALDataset::FromHandle(dataset)); !stated && stored)
        stated = stored->GDALPamDataset::GetSpatialRef();
    System system = stated != nullptr ? *stated : System();
    if (isOnEarth(system) || !layout.georeferenced)
        return system;
    if (const std::optional<Bytes> prj = sideFile(path, path.stem(), ".prj", options.access); prj && !prj->empty())
        return systemInPrj(withoutBom(asText(*prj)));
    if (const std::optional<double> foot = map::statedFoot(asText(file), map::UnitKey::map)) {
        system.SetLocalCS("unnamed");
        system.SetLinearUnits("foot", *foot);
    } else if (!options.cellSize && layout.looksLikeDegrees()) {
        notes.add(Code::assumed, "the grid is taken to be in degrees; if it is in metres, give its --cell-size");
        return systemNamed("EPSG:4326");
    }
    return system;
}

std::optional<double> metresIn(std::string_view unit) {
    static const std::map<std::string, double> units{{"m", 1},
                                                     {"metre", 1},
                                                     {"meter", 1},
                                                     {"dm", 0.1},
                                                     {"decimetre", 0.1},
                                                     {"decimeter", 0.1},
                                                     {"cm", 0.01},
                                                     {"centimetre", 0.01},
                                                     {"centimeter", 0.01},
                                                     {"mm", 0.001},
                                                     {"millimetre", 0.001},
                                                     {"millimeter", 0.001},
                                                     {"km", 1000},
                                                     {"kilometre", 1000},
                                                     {"kilometer", 1000},
                                                     {"ft", map::foot},
                                                     {"foot", map::foot},
                                                     {"feet", map::foot},
                                                     {"internationalfoot", map::foot},
                                                     {"internationalfeet", map::foot},
                                                     {"ussurveyfoot", map::surveyFoot},
                                                     {"ussurveyfeet", map::surveyFoot},
                                                     {"usft", map::surveyFoot},
                                                     {"ftus", map::surveyFoot},
                                                     {"footus", map::surveyFoot},
                                                     {"usfoot", map::surveyFoot},
                                                     {"usfeet", map::surveyFoot},
                                                     {"fathom", 6 * map::foot}};
    std::string key = toLower(unit);
    std::erase_if(key, [](char letter) { return letter < 'a' || letter > 'z'; });
    if (!units.contains(key) && key.ends_with('s'))
        key.pop_back();
    return units.contains(key) ? std::optional(units.at(key)) : std::nullopt;
}

/// In metres: the band's own, or else the vertical system's, or else the map's.
double heightUnit(GDALRasterBandH band, const System& system, const Bytes& file, Notes& notes) {
    const std::string_view name = textOf(GDALGetRasterUnitType(band));
    const std::optional<double> vertical = verticalUnit(system);
    // GDAL gives a band without a unit that of the system.
    if (const std::optional<double> own = metresIn(name); own && !(vertical && std::abs(*own - *vertical) < 1e-9))
        return *own;
    if (const std::optional<double> foot = map::statedFoot(asText(file), map::UnitKey::height))
        return *foot;
    if (vertical)
        return *vertical;
    const double unit = system.IsGeographic() != 0 ? 1 : system.GetLinearUnits();
    if (!name.empty())
        notes.add(Code::assumed,
                  "the unit of the heights, '{:.40}', is not known, and is taken to be {:.4g} m; "
                  "--height-scale overrides that",
                  name, unit);
    else if (unit != 1)
        notes.add(Code::assumed,
                  "the map's unit is {:.4g} m, and heights are taken to be in it too; --height-scale overrides that",
                  unit);
    return unit;
}

void describeHeights(GDALRasterBandH band, const System& system, const Bytes& file, const ReadOptions& options,
                     GridHeader& grid, Notes& notes) {
    int stated = 0;
    // ESRI's format has a default.
    if (const double noData = GDALGetRasterNoDataValue(band, &stated); stated != 0 || options.format == "asc")
        grid.noData = static_cast<float>(stated != 0 ? std::clamp(noData, -1e38, 1e38) : -9999);
    const double scale = GDALGetRasterScale(band, nullptr);
    if (options.format == "png" && !options.heightScale && scale == 1)
        throw Error("a PNG of heights needs --height-scale (metres for each step of grey)");
    if (options.format == "png" && GDALGetRasterDataType(band) == GDT_Byte)
        notes.add(Code::approximated, "the PNG has 8 bits, so its heights come in only 256 steps");
    Notes overridden;
    const double unit =
        heightUnit(band, system, file, options.heightScale ? overridden : notes) * (measuresDepth(system) ? -1 : 1);
    grid.scale = options.heightScale.value_or(scale * unit);
    grid.offset = GDALGetRasterOffset(band, nullptr) * unit;
}

/// Sets the grid's origin, corner and step. Returns whether its rows must be turned over for the surface to face up.
bool placeInWorld(const Layout& layout, const System& system, const ReadOptions& options, GridHeader& grid) {
    grid.hasOrigin = layout.georeferenced || options.geoOrigin;
    grid.position = options.geoOrigin.value_or(layout.center());
    grid.degrees = system.IsGeographic() != 0;
    // An origin such as 0,0 says nothing of a projection's scale where the grid is.
    const Vec2 nearest = glm::clamp(grid.position, layout.center() - layout.reach(), layout.center() + layout.reach());
    Mat2 axes = groundAxes(system, grid.degrees ? grid.position : nearest);
    grid.step = axes * layout.step;
    if (options.cellSize) {
        grid.step = Mat2(grid.step[0] / glm::length(grid.step[0]), grid.step[1] / glm::length(grid.step[1])) *
                    *options.cellSize;
        if (grid.step != axes * layout.step)
            axes = grid.step * glm::inverse(layout.step);
    }
    grid.axes = flattened(axes) + 0.0;
    const GeoOrigin origin{.position = grid.position, .degrees = grid.degrees, .axes = grid.axes};
    grid.corner = worldFromMap(origin, layout.center()) - grid.step * layout.last / 2.0;
    const bool bottomUp = glm::determinant(grid.step) < 0;
    if (bottomUp) {
        grid.corner += grid.step[1] * layout.last.y;
        grid.step[1] = -grid.step[1];
    }
    return bottomUp;
}

void checkRanges(const GridHeader& grid) {
    constexpr double farthest = 1e12;
    if (!(glm::determinant(grid.step) > 0 && glm::length(flattened(grid.step)) < farthest))
        throw Error("the cell size must be a positive number, not {} by {}", glm::length(grid.step[0]),
                    glm::length(grid.step[1]));
    if (!(glm::length(grid.corner) < farthest))
        throw Error("the grid's position on the map is out of range");
    if (!(std::abs(grid.scale) < farthest && std::abs(grid.offset) < farthest))
        throw Error("the scale of the grid's heights is out of range");
}

} // namespace

Bytes readGrid(const Bytes& bytes, const Path& path, const ReadOptions& options, const process::Share& share,
               Notes& notes) {
    const Bytes plain = options.format == "asc" ? map::plainAsciiGrid(bytes, process::releasePages) : bytes;
    const Dataset dataset = open(mount(plain, path, options), options.format);
    GDALRasterBandH band = GDALGetRasterBand(dataset.get(), 1);
    GridHeader grid{static_cast<size_t>(GDALGetRasterBandXSize(band)),
                    static_cast<size_t>(GDALGetRasterBandYSize(band))};
    map::checkSize(static_cast<double>(grid.columns), static_cast<double>(grid.rows), bytes.size());
    checkHoldsHeights(band);

    const Layout layout = layoutOf(dataset.get(), options);
    const System system = systemOf(dataset.get(), layout, bytes, path, options, notes);
    describeHeights(band, system, bytes, options, grid, notes);
    const bool bottomUp = placeInWorld(layout, system, options, grid);
    checkRanges(grid);
    readSamples(band, grid, bottomUp, bytes, share);
    return Bytes::owning(std::string(asText(std::as_bytes(std::span(&grid, 1)))) + nameOf(system));
}

} // namespace scene::gdal
