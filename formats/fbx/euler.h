#pragma once

#include "libscene/base/math.h"

#include <string_view>

// Euler angles in degrees. `order` names the axes as they are turned about.
namespace scene::fbx {

Quat fromDegrees(const Vec3& angles, std::string_view order = "xyz");
/// In XYZ order, with at most a quarter turn about Y.
Vec3 toDegrees(const Quat& turn);

} // namespace scene::fbx
