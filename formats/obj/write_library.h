#pragma once

#include "formats/process/serve.h"
#include "formats/snapshot/snapshot.h"

namespace scene::obj {

/// An OBJ file has one set of texture coordinates, which a snapshot takes from the base colour. This lays that of each
/// material without such a texture out as its first other map.
void leadWithFirstMap(Scene& scene);

/// Adds the MTL file and its pictures to `files`, and returns its name. `names` go with the snapshot's materials.
std::string addLibrary(const Scene& scene, const Snapshot& snapshot, std::span<const std::string> names,
                       const Path& main, process::Exported& files, Notes& notes);

} // namespace scene::obj
