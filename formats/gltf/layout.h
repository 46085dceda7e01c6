#pragma once

#include "libscene/core/scene.h"

namespace scene::gltf {

/// The size of the buffers that hold bytes, which decides how far a file may expand.
size_t storedBytes(const Scene& scene);

/// Checks types, and every offset and count against the size of what holds it. Throws Error, naming the place.
void checkLayout(const Scene& scene);

} // namespace scene::gltf
