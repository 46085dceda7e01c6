#pragma once

#include <cstdint>
#include <span>
#include <utility>

namespace scene {

/// Makes each triangle of a list face the other way.
inline void turnOver(std::span<uint32_t> triangles) {
    for (size_t corner = 0; corner + 2 < triangles.size(); corner += 3)
        std::swap(triangles[corner + 1], triangles[corner + 2]);
}

} // namespace scene
