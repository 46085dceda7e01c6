#pragma once

#include "libscene/core/math.h"

#include <cstdint>
#include <optional>
#include <span>

namespace scene {

/// Nothing for a vector without a direction.
inline std::optional<Vec3> directionOf(const Vec3& vector) {
    const double length = glm::length(vector);
    return length > 1e-30 && std::isfinite(length) ? std::optional(vector / length) : std::nullopt;
}

/// A normal that is zero takes that of one of its triangles, or else points up.
void repairNormals(std::span<Vec3f> normals, std::span<const Vec3f> positions, std::span<const uint32_t> triangles);

} // namespace scene
