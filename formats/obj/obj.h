#pragma once

#include "formats/obj/statements.h"
#include "formats/process/serve.h"

// Wavefront OBJ files and their MTL libraries.
namespace scene::obj {

/// A node for each object and group, and a primitive for each run of one material.
Scene sceneOf(Contents contents, const Path& path, const ReadOptions& options, Notes& notes);

/// What the current stage draws at rest, in world space. With an MTL file and textures beside it, unless `path` is "-".
process::Exported write(const Scene& scene, const Path& path, const WriteOptions& options, Notes& notes);

} // namespace scene::obj
