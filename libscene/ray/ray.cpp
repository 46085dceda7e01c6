#include "libscene/ray/ray.h"

#include "libscene/core/error.h"

#include <cmath>

namespace scene {

Vec3 unitDirection(const Vec3& direction, std::string_view name) {
    const double length = glm::length(direction);
    if (!(length > 0) || !std::isfinite(length))
        throw Error("{} needs a length that is finite and not zero", name);
    return direction / length;
}

} // namespace scene
