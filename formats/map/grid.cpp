#include "formats/map/grid.h"

#include "formats/map/protocol.h"
#include "formats/process/call.h"

namespace scene::map {

bool isGridFormat(std::string_view format) {
    return format == "tif" || format == "tiff" || format == "asc" || format == "png";
}

HeightGrid readGrid(const Bytes& bytes, const Path& path, const ReadOptions& options, Notes& notes) {
    const auto [result, samples] = process::ask(helperProgram, bytes, path, options, notes);
    const GridHeader header = result.as<GridHeader>()[0];
    HeightGrid grid{{header.columns, header.rows, samples.as<float>(), header.scale, header.offset, header.noData},
                    header.corner,
                    header.step};
    if (header.type == SampleType::int16)
        grid.heights.values = samples.as<int16_t>();
    if (header.type == SampleType::uint16)
        grid.heights.values = samples.as<uint16_t>();
    if (header.hasOrigin)
        grid.origin = {header.position, header.degrees, std::string(asText(result).substr(sizeof header)), 0,
                       header.axes};
    return grid;
}

Scene readGridScene(const Bytes& bytes, const Path& path, const ReadOptions& options, Notes& notes) {
    const HeightGrid grid = readGrid(bytes, path, options, notes);
    Scene scene = emptyScene();
    addGridMesh(scene, grid);
    scene.geoOrigin = grid.origin;
    return scene;
}

} // namespace scene::map
