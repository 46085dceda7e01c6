#include "formats/fbx/euler.h"

#include <glm/gtc/quaternion.hpp>

namespace scene::fbx {

Quat fromDegrees(const Vec3& angles, std::string_view order) {
    Quat turn(1, 0, 0, 0);
    for (const char axis : order)
        turn = glm::angleAxis(glm::radians(angles[axis - 'x']), Mat3(1)[axis - 'x']) * turn;
    return turn;
}

Vec3 toDegrees(const Quat& turn) {
    // The first turn leaves the X axis alone, so where that ends up gives the other two, even at a gimbal lock.
    const Vec3 axis = turn * Vec3(1, 0, 0);
    Vec3 angles = glm::degrees(Vec3(0, std::atan2(-axis.z, std::hypot(axis.x, axis.y)), std::atan2(axis.y, axis.x)));
    const Quat first = glm::conjugate(fromDegrees(angles)) * turn;
    angles.x = std::remainder(glm::degrees(2 * std::atan2(first.x, first.w)), 360);
    return angles;
}

} // namespace scene::fbx
