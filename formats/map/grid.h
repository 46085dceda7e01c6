#pragma once

#include "formats/io/options.h"
#include "libscene/ops/terrain/height_grid.h"

// Elevation grids: GeoTIFF, ESRI ASCII and grey PNG. GDAL reads them in a helper, which hands the samples over in a
// mapped file. All throw Error with the place and the cause, but not the path.
namespace scene::map {

/// Whether `format`, an extension without its dot in lower case, is a grid's.
bool isGridFormat(std::string_view format);

/// `bytes` are the content of `path`, and `options.format` is set. The grid's origin is `options.geoOrigin`, or else
/// its centre. `options.cellSize` and `heightScale` override what the file says.
HeightGrid readGrid(const Bytes& bytes, const Path& path, const ReadOptions& options, Notes& notes);

/// The same as a mesh.
Scene readGridScene(const Bytes& bytes, const Path& path, const ReadOptions& options, Notes& notes);

} // namespace scene::map
