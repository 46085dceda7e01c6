#pragma once

#include "libscene/base/math.h"

// Where a file's coordinates go in ours.
namespace scene {

/// The turn that makes the axis `up`, 'x', 'y' or 'z', point along +Y. Z-up data keeps its X.
inline Mat3 yUpFrom(char up) {
    if (up == 'x')
        return {0, 1, 0, -1, 0, 0, 0, 0, 1};
    return up == 'z' ? Mat3(1, 0, 0, 0, 0, -1, 0, 1, 0) : Mat3(1);
}

/// Past this, floats lose thousandths.
inline constexpr double farFromOrigin = 10'000;

/// What to take off positions in `box` before they become floats, and to put into their node's transform instead.
/// It is zero unless they lie far out, as map coordinates do.
inline Vec3 offsetFor(const Box& box) {
    Vec3 offset(0);
    for (int axis = 0; axis < 3 && !box.empty(); ++axis)
        if (std::abs(box.center()[axis]) > glm::max(farFromOrigin, box.size()[axis]))
            offset[axis] = std::round(box.center()[axis]);
    return offset;
}

} // namespace scene
