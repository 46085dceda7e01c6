#pragma once

#include "formats/io/options.h"

// glTF 2.0 and GLB, without loss.
namespace scene::gltf {

/// Whether the bytes start as a GLB or as a JSON object.
bool recognises(std::span<const std::byte> bytes);

/// `bytes` come from `readFile`, and `path` is where they came from. Geometry and images are not decoded, and a missing
/// image is an error only when its bytes are asked for. Throws Error with the place and the cause.
Scene read(const Bytes& bytes, const Path& path, const ReadOptions& options, Notes& notes);

/// A GLB with all that the scene refers to. Unchanged data is not copied. Throws Error if it would pass 4 GiB.
Pieces writeGlb(const Scene& scene, Notes& notes);
void writeGlb(const Scene& scene, const Path& path, Transaction& files, Notes& notes);

/// Adds a .gltf file to `files`, after the buffers, images and sounds beside it; side_files.h has the rules for those.
/// On stdout, they become data URIs.
void writeGltf(const Scene& scene, const Path& path, Transaction& files, Notes& notes);

} // namespace scene::gltf
