#pragma once

#include "formats/formats.h"

// Formats without a hierarchy. They get what the current stage draws at rest, in world space, in metres and Y-up.
namespace scene {

/// With an MTL file and textures beside it, unless `path` is "-".
void writeObj(const Scene& scene, const Path& path, const WriteOptions& options, Transaction& files, Notes& notes);

/// Binary, with the materials' colours in the vertices. Positions are doubles where floats would lose thousandths.
void writePly(const Scene& scene, const Path& path, const WriteOptions& options, Transaction& files, Notes& notes);

/// Binary, unless floats would lose thousandths.
void writeStl(const Scene& scene, const Path& path, const WriteOptions& options, Transaction& files, Notes& notes);

} // namespace scene
