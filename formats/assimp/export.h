#pragma once

#include "formats/helper/serve.h"

namespace scene::assimp {

/// FBX, with its textures inside, or COLLADA, with them beside it: the hierarchy as it is drawn at rest. Throws Error
/// if it is deeper than Assimp's exporters can follow.
helper::Exported exportScene(const Scene& scene, const Path& path, const WriteOptions& options, Notes& notes);

} // namespace scene::assimp
