#pragma once

#include "formats/process/serve.h"

// 3MF packages: the core specification, the materials extension, the model parts of the production extension, and
// what slicers say of the volumes in their projects.
namespace scene::threemf {

/// In metres and Y-up. Throws Error with the cause.
Scene read(const Bytes& bytes, const Path& path, const ReadOptions& options, Notes& notes);

/// The hierarchy as it is drawn at rest, in millimetres and Z-up.
process::Exported write(const Scene& scene, const Path& path, const WriteOptions& options, Notes& notes);

} // namespace scene::threemf
