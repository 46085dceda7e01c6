#pragma once

#include "formats/process/serve.h"

namespace scene::fbx {

/// FBX 7.1 and later, binary or text. Throws Error, with the place, if the file is damaged or too old.
Scene read(const Bytes& bytes, const Path& path, const ReadOptions& options, Notes& notes);

/// Binary FBX 7.5 in metres, with its pictures inside.
process::Exported write(const Scene& scene, const Path& path, const WriteOptions& options, Notes& notes);

} // namespace scene::fbx
