#pragma once

#include "formats/io/file.h"
#include "libscene/base/error.h"
#include "libscene/ray/ray.h"

namespace scene {

/// Rays of unit length from CSV or JSON with the columns ox, oy, oz, dx, dy and dz. Throws Error, naming the file and
/// the row. `notes` name the lines and columns that are not used.
std::vector<Ray> readRays(const Path& path, Notes& notes);

} // namespace scene
