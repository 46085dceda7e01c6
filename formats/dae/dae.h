#pragma once

#include "formats/process/serve.h"

// COLLADA: versions 1.4 and 1.5 are read, and 1.4.1 is written.
namespace scene::dae {

/// The profile of the <extra> that holds what glTF's materials have and COLLADA's lack.
inline constexpr const char* ownProfile = "scene-tools";

/// In metres and Y-up. Throws Error with the line and the cause.
Scene read(const Bytes& bytes, const Path& path, const ReadOptions& options, Notes& notes);

/// The hierarchy as it is drawn at rest, with its textures beside it.
process::Exported write(const Scene& scene, const Path& path, const WriteOptions& options, Notes& notes);

} // namespace scene::dae
