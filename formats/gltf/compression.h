#pragma once

#include "libscene/core/scene.h"

// Decoding on demand. Nothing is decoded here: views and accessors only learn how.
namespace scene::gltf {

/// A compressed view's bytes. With `filtered` false, they stay in the form that the encoder took. Throws Error.
Bytes decodeMeshopt(const Bytes& compressed, const MeshoptStream& stream, bool filtered = true);

/// Compresses `stream.count` elements that are already in their filter's form.
Bytes encodeMeshopt(const Bytes& elements, const MeshoptStream& stream);

/// Sets `decoded` on the compressed views.
void attachMeshopt(std::span<BufferView> views, std::span<const Buffer> buffers);

/// Sets `decoded` on the accessors of Draco primitives. `viewBytes` gives the bytes of a plain view.
void attachDraco(std::span<const Mesh> meshes, std::span<Accessor> accessors,
                 const std::function<LazyBytes(ViewId)>& viewBytes);

} // namespace scene::gltf
