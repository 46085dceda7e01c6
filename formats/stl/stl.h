#pragma once

#include "formats/io/options.h"

// STL files: loose triangles.
namespace scene::stl {

/// Text or binary, with a node for each solid, and the facet colours of Materialise and VisCAM. Throws Error with the
/// cause.
Scene read(const Bytes& bytes, const Path& path, const ReadOptions& options, Notes& notes);

/// What the current stage draws at rest, in world space. Binary, unless floats would lose thousandths.
void write(const Scene& scene, const Path& path, const WriteOptions& options, Transaction& files, Notes& notes);

} // namespace scene::stl
