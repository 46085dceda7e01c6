// What the tools read beside scenes: elevation grids, tables of points and rays, pictures and selectors.

#include "formats/heightmap/heightmap.h"
#include "formats/helper/process.h"
#include "formats/image/hdr.h"
#include "formats/image/image.h"
#include "tests/fuzz/fuzzer.h"
#include "tools/common/selector.h"
#include "tools/scene-align-terrain/point_list.h"
#include "tools/scene-pick/ray_list.h"

namespace scene::fuzz {
namespace {

void readGrid(std::string_view format, const Bytes& file) {
    const Descriptor stored(helper::memoryFile({file}));
    ReadOptions options;
    if (format == "png")
        options.cellSize = options.heightScale = 1;
    Notes notes;
    const HeightGrid grid = heightmap::read({helper::pathOf(stored), inputPath(), std::string(format)}, options, notes);
    Scene scene = emptyScene();
    addGridMesh(scene, grid);
    scene.geoOrigin = grid.origin;
    writeAndReread(scene);
}

void readPoints(const Bytes& file) {
    const HeightGrid grid{.heights = {2, 2, Array<float>::owning(std::vector<float>(4))}};
    const Vec3 up(0, 1, 0);
    const cli::PointList list(file);
    std::vector<cli::Landing> landings;
    for (const Vec3& point : list.positions(&grid)) {
        landings.push_back({landings.size(), point, up});
        list.site(landings.back(), up);
    }
    list.csv(landings, up);
    list.json(landings, up, "points");
}

void select(const std::string& selector) {
    static const Scene parts = [] {
        Notes notes;
        return readScene("part.glb", confined(), notes);
    }();
    cli::matchNodes(parts, std::array{selector}, {});
}

} // namespace

void parse(std::string_view format, const Bytes& file) {
    // Pictures come in views of a larger buffer, so their readers get no padding.
    const std::vector<std::byte> exact(file.begin(), file.end());
    if (heightmap::recognises(format))
        readGrid(format, file);
    else if (format == "points")
        readPoints(file);
    else if (format == "rays")
        cli::readRays(helper::pathOf(Descriptor(helper::memoryFile({file}))));
    else if (format == "selector")
        select(std::string(asText(file)));
    else if (format == "hdr")
        decodeHdr(exact);
    else if (format == "image" && imageSize(exact))
        decodeImage(exact);
}

} // namespace scene::fuzz
