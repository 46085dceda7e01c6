#include "libscene/ray/ray.h"

#include "libscene/base/error.h"

#include <cmath>

namespace scene {

Vec3 unitDirection(const Vec3& direction, std::string_view name) {
    const double length = glm::length(direction);
    if (!(length > 0) || !std::isfinite(length))
        throw Error("{} needs a length that is finite and not zero", name);
    return direction / length;
}

Mat3 axesAlong(const Vec3& direction) {
    const Vec3 top = std::abs(direction.y) > 0.9 ? Vec3(0, 0, -1) : Vec3(0, 1, 0);
    const Vec3 right = glm::normalize(glm::cross(direction, top));
    return {right, glm::cross(right, direction), direction};
}

} // namespace scene
