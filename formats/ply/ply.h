#pragma once

#include "formats/io/options.h"

// PLY meshes and point clouds. Assimp drops the colours of their faces, the seams of their textures and the centimetres
// of their map coordinates.
namespace scene::ply {

/// Text or binary, as one node. Notes name the properties and elements that are left out. Throws Error with the cause.
Scene read(const Bytes& bytes, const Path& path, const ReadOptions& options, Notes& notes);

/// What the current stage draws at rest, in world space. Binary, with the materials' colours in the vertices. Positions
/// are doubles where floats would lose thousandths.
void write(const Scene& scene, const Path& path, const WriteOptions& options, Transaction& files, Notes& notes);

} // namespace scene::ply
