#pragma once

#include "libscene/base/error.h"
#include "libscene/core/nodes.h"

namespace scene {

/// Whether every element is finite even as a float, which is how vertices are transformed, here and in viewers.
inline bool fitsFloats(const Mat4& matrix) {
    const Vec4 sum = glm::abs(matrix[0]) + glm::abs(matrix[1]) + glm::abs(matrix[2]) + glm::abs(matrix[3]);
    return sum.x + sum.y + sum.z + sum.w <= std::numeric_limits<float>::max();
}

/// `world` itself. Throws Error, naming the node, unless it fits floats.
inline Mat4 finiteWorld(const Nodes& nodes, NodeId node, const Mat4& world) {
    if (!fitsFloats(world))
        throw Error("node {}: its world transform overflows, or is not a number", nodes.describe(node));
    return world;
}

} // namespace scene
