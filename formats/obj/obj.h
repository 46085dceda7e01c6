#pragma once

#include "formats/formats.h"
#include "formats/obj/statements.h"

// Wavefront OBJ files and their MTL libraries.
namespace scene::obj {

/// A node for each object and group, and a primitive for each run of one material.
Scene sceneOf(Contents contents, const Path& path, const ReadOptions& options, Notes& notes);

} // namespace scene::obj
