// What the tools read beside scenes: elevation grids, tables of points and rays, pictures and selectors.

#include "formats/image/codecs.h"
#include "formats/image/image.h"
#include "formats/map/proofread.h"
#include "formats/process/process.h"
#include "formats/table/point_list.h"
#include "formats/table/ray_list.h"
#include "libscene/query/select.h"
#include "tests/fuzz/fuzzer.h"

namespace scene::fuzz {
namespace {

void readPoints(const Bytes& file, Notes& notes) {
    const GeoOrigin origin{.axes = Vec4(1, 0, 0, -1)};
    const Vec3 up(0, 1, 0);
    PointList list(file, notes);
    std::vector<PlacedPoint> placed;
    for (const Vec3& point : list.positions(origin, {Vec3(-9), Vec3(9)}, notes)) {
        placed.push_back({placed.size(), point, up});
        list.placement(placed.back(), up);
    }
    list.csv(placed, up);
    list.json(placed, up, "points");
}

void select(const std::string& selector) {
    static const Scene parts = [] {
        Notes notes;
        return readScene("part.glb", confined(), notes);
    }();
    matchNodes(parts, std::array{selector}, {});
}

} // namespace

void parse(std::string_view format, const Bytes& file) {
    // Pictures come in views of a larger buffer, so their readers get no padding.
    const std::vector<std::byte> exact(file.begin(), file.end());
    Notes notes;
    if (format == "asc")
        map::plainAsciiGrid(file, [](std::string_view) {});
    else if (format == "tif")
        map::statedFoot(asText(exact), map::UnitKey::height);
    else if (format == "points")
        readPoints(file, notes);
    else if (format == "rays")
        readRays(process::pathOf(Descriptor(process::memoryFile({file}))), notes);
    else if (format == "selector")
        select(std::string(asText(file)));
    else if (format == "hdr")
        decodeHdr(exact);
    else if (format == "image" && imageSize(exact))
        decodeImage(exact);
}

} // namespace scene::fuzz
