#pragma once

#include "formats/process/serve.h"

namespace scene::gdal {

/// Puts an elevation grid's samples into shared memory, and returns a `map::GridHeader` with the name of its system.
Bytes readGrid(const Bytes& bytes, const Path& path, const ReadOptions& options, const process::Share& share,
               Notes& notes);

} // namespace scene::gdal
