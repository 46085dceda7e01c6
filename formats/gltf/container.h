#pragma once

#include "formats/io/file.h"

#include <optional>

// The GLB container.
namespace scene::gltf {

struct Chunks {
    std::string_view json;
    std::optional<Bytes> binary;
    /// Chunks of other types, with their headers.
    Pieces others;
};

/// The parts of a GLB, or all of a .gltf file as its JSON. Throws Error if the container is damaged or cut short.
Chunks openContainer(const Bytes& file);

/// Throws Error if the result would pass the format's 4 GiB.
Pieces makeGlb(const Pieces& json, const Pieces& binary, const Pieces& otherChunks);

} // namespace scene::gltf
