#pragma once

#include "formats/io/options.h"

// What GDAL may see: three drivers, no network, and in place of the disk a folder in memory that holds the grid and its
// side files.
namespace scene::gdal {

/// To be called once, before anything else of GDAL.
void confine();

/// GDAL's last error, without the folder's name.
std::string lastError();

/// The file beside `grid` with this stem and extension, which may be in capitals. Throws Error for a link that leads
/// neither to that folder nor to the one that the grid is a link into.
std::optional<Bytes> sideFile(const Path& grid, const Path& stem, std::string_view extension, const Access& access);

/// Puts the grid into the folder, with its world file, .aux.xml and .msk. Returns its name there. `bytes` must outlive
/// GDAL's use of them.
std::string mount(const Bytes& bytes, const Path& path, const ReadOptions& options);

} // namespace scene::gdal
