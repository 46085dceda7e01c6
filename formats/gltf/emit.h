#pragma once

#include "formats/gltf/survivors.h"
#include "formats/io/file.h"

namespace scene::gltf {

/// The JSON of a whole file: the survivors, renumbered, with the storage of `stored` (see pack.h). Long runs of
/// unchanged objects are not copied. With `lines`, each array and each rewritten object starts a line.
Pieces emitJson(const Scene& scene, const Scene& stored, const Survivors& survivors, const Context& context,
                bool lines);

} // namespace scene::gltf
