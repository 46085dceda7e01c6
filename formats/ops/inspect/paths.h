#pragma once

#include "formats/io/file.h"

namespace scene {

/// `path` as seen from `folder`, going by the names alone.
inline Path seenFrom(const Path& folder, const Path& path) {
    const Path here = std::filesystem::current_path();
    return (here / path).lexically_normal().lexically_relative((here / folder).lexically_normal());
}

} // namespace scene
