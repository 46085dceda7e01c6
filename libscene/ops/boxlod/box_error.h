#pragma once

#include "libscene/ops/boxlod/clusters.h"
#include "libscene/ops/boxlod/fit.h"

namespace scene::boxlod {

/// Bounds the geometric error of boxes: how far a point on a box can be from the geometry inside it.
struct BoxError {
    const Geometry& geometry;
    const Surfaces& surfaces;
    const Fitter& fitter;
    /// About how many distances to compute for one level. More give a closer bound.
    size_t effort = 0;

    /// In metres, and never too small. `diagonals` are those of the cut's boxes.
    double upperBound(const Clusters::Cut& cut, std::span<const double> diagonals) const;
};

} // namespace scene::boxlod
