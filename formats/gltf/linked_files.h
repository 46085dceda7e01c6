#pragma once

#include "formats/io/users.h"

// The files that a .gltf or GLB on disk refers to, found without reading it as a scene.
namespace scene::gltf {

struct LinkedFile {
    /// Its URI, decoded.
    std::string name;
    bool isBuffer = false;
};

/// The buffers, images and sounds that are files. None if `scene` is missing or damaged.
std::vector<LinkedFile> linkedFiles(const Path& scene);

bool isGltfName(const Path& path);

/// The real paths of all that any "uri" may mean, even in a damaged scene. Throws Error if it cannot be read.
std::set<Path> mentionedFiles(const Path& scene);

} // namespace scene::gltf
