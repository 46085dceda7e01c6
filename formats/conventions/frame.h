#pragma once

#include "libscene/core/transform.h"

namespace scene {

/// How the file's space becomes metres and Y-up. It goes into every vertex and transform, so no node is added for it.
struct Frame {
    /// Swaps and flips axes.
    Mat3 axes{1};
    double units = 1;
    /// Applied below the roots. It differs from `units` where the roots carry a scale that undoes those.
    double innerUnits = 1;

    /// For vertices, and any space that belongs to a node.
    Mat4 inner() const { return {axes * innerUnits}; }
    Mat4 local(const Mat4& matrix, bool root) const {
        return Mat4(axes * (root ? units : innerUnits)) * matrix * Mat4(glm::transpose(axes) / innerUnits);
    }
    Trs local(const Trs& trs, bool root) const {
        const double outerUnits = root ? units : innerUnits;
        const Quat& turn = trs.rotation;
        return {axes * trs.translation * outerUnits,
                {turn.w, axes * Vec3(turn.x, turn.y, turn.z) * glm::determinant(axes)},
                glm::matrixCompMult(axes, axes) * trs.scale * (outerUnits / innerUnits)};
    }
};

} // namespace scene
