#pragma once

#include "formats/formats.h"
#include "libscene/terrain/height_grid.h"

// Elevation grids: GeoTIFF, ESRI ASCII and grey PNG. Calling `read` links libtiff and libgeotiff, so other programs
// than the terrain tool go through `readScene`, which has a helper turn the grid into a mesh.
namespace scene::heightmap {

/// Whether `format`, an extension without its dot in lower case, is a grid's.
bool recognises(std::string_view format);

struct Source {
    /// Where the bytes are. They are streamed, so that only the samples stay in memory.
    Path file;
    /// What the user calls it: a .prj file may lie beside this.
    Path name;
    std::string format;
};

/// The grid's origin is `options.geoOrigin`, or else its centre. `options.cellSize` and `heightScale` override what the
/// file says, and a PNG needs both. Throws Error with the place and the cause, but not the path.
HeightGrid read(const Source& source, const ReadOptions& options, Notes& notes);

} // namespace scene::heightmap
