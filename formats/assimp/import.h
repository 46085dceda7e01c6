#pragma once

#include "formats/io/options.h"

namespace scene::assimp {

/// Reads a file of `options.format` with Assimp, in metres and Y-up. Damaged input may crash or hang it, so it runs
/// only in the helper program. Throws Error with the cause.
Scene importScene(const Bytes& bytes, const Path& path, const ReadOptions& options, Notes& notes);

} // namespace scene::assimp
