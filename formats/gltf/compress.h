#pragma once

#include "libscene/core/scene.h"

// Compressing geometry, and undoing that.
namespace scene::gltf {

/// Stores the meshes and instances of `branches` with EXT_meshopt_compression, which becomes required. Nothing is lost.
/// Primitives that are compressed with Draco stay so.
void compressWithMeshopt(Scene& scene, std::span<const NodeId> branches);

/// Stores the triangles of `branches` with KHR_draco_mesh_compression, which becomes required. Draco reorders vertices,
/// so it leaves out primitives with morph targets or unknown extensions. It keeps about 16 bits of positions and
/// texture coordinates, 14 of tangents, and 12 of normals and colours, and more where thin pieces or small texels need
/// it.
void compressWithDraco(Scene& scene, std::span<const NodeId> branches);

/// Stores all Draco and meshopt data plainly. Quantised data stays quantised. Throws Error on corrupt data.
void decompress(Scene& scene);

} // namespace scene::gltf
