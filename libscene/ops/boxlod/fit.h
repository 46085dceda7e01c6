#pragma once

#include "libscene/base/once.h"
#include "libscene/ops/boxlod/leaves.h"

namespace scene::boxlod {

/// A box in a space that is turned against the world's.
struct OrientedBox {
    Box box;
    /// A rotation.
    Mat3 worldFromBox{1};
};

/// Fits tight boxes around leaves. Safe to use from several threads.
class Fitter {
public:
    Fitter(const Geometry& geometry, bool oriented) : geometry_(geometry), oriented_(oriented) {}

    /// A turned box never has more surface than the one along the world's axes.
    OrientedBox fit(const Members& members) const;

private:
    const OrientedBox& fitOf(const Shape& shape) const;
    Mat3 axesAround(const Members& members) const;
    Box boundsAlong(const Mat3& axes, const Members& members) const;

    const Geometry& geometry_;
    bool oriented_;
    mutable Memo<const Shape*, OrientedBox> shapeFits_;
};

} // namespace scene::boxlod
