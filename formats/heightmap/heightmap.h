#pragma once

#include "formats/formats.h"
#include "libscene/terrain/height_grid.h"

// Elevation grids: GeoTIFF, ESRI ASCII and grey PNG. `readScene` has a helper turn them into meshes.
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

/// Gives the grid as its file states it, without an origin's position.
using Reader = HeightGrid (*)(const Source&, const ReadOptions&, Notes&);

/// A program that names this one loads libtiff, libgeotiff and the forty libraries behind them on every run.
HeightGrid readGeoTiff(const Source& source, const ReadOptions& options, Notes& notes);
/// This one leaves those to the helper. While that hands the samples over, they are in memory twice.
HeightGrid readGeoTiffByHelper(const Source& source, const ReadOptions& options, Notes& notes);

/// The grid's origin is `options.geoOrigin`, or else its centre. `options.cellSize` and `heightScale` override what the
/// file says, and a PNG needs both. Throws Error with the place and the cause, but not the path.
HeightGrid read(const Source& source, const ReadOptions& options, Notes& notes, Reader geoTiff = readGeoTiff);

} // namespace scene::heightmap
