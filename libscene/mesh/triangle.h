#pragma once

#include "libscene/base/math.h"

#include <array>
#include <cstdint>
#include <span>

namespace scene {

using Triangle = std::array<Vec3, 3>;

inline Triangle triangleAt(std::span<const Vec3f> positions, std::span<const uint32_t> indices, size_t index) {
    return {positions[indices[3 * index]], positions[indices[3 * index + 1]], positions[indices[3 * index + 2]]};
}

/// Twice the area in length, towards the side from which the corners run counter-clockwise.
inline Vec3 areaNormal(const Triangle& corners) {
    return glm::cross(corners[1] - corners[0], corners[2] - corners[0]);
}

inline Box boxAround(const Triangle& corners) {
    return {glm::min(corners[0], glm::min(corners[1], corners[2])),
            glm::max(corners[0], glm::max(corners[1], corners[2]))};
}

} // namespace scene
