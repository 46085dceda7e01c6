#pragma once

#include "libscene/ops/terrain.h"

#include <cmath>

// Finding the ground from a point.
namespace scene {

/// A point that lies this little under a surface counts as lying on it.
inline constexpr double contactTolerance = 1e-3;

/// Runs `work`, which casts no rays, while `terrain` prepares for them. Neither keeps all cores busy on its own.
void whilePreparing(const Terrain& terrain, const std::function<void()>& work);

/// The surface that `point` belongs on: the first below it, or else the nearest above. A point inside a solid, such as
/// a slab of ground, belongs on its top. The normal points against `down`, which is of unit length.
std::optional<Ground> groundAt(const Terrain& terrain, const Vec3& point, const Vec3& down);

/// The same, but the nearest surface on either side.
std::optional<Ground> groundNear(const Terrain& terrain, const Vec3& point, const Vec3& down);

/// `point`, with `height` for a y that is not a number.
inline Vec3 withHeight(const Vec3& point, double height) {
    return {point.x, std::isnan(point.y) ? height : point.y, point.z};
}

/// In radians.
double angleBetween(const Vec3& a, const Vec3& b);

} // namespace scene
