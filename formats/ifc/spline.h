#pragma once

#include "formats/ifc/step.h"
#include "libscene/base/math.h"

namespace scene::ifc {

/// The knots of a B-spline in one direction.
class Knots {
public:
    /// Throws BadRecord unless they suit `count` control points.
    Knots(const Value& degree, const Value& multiplicities, const Value& values, size_t count);

    /// Parameters from end to end, close enough to draw straight lines between.
    std::vector<double> steps() const;
    /// The spline's value, from control points that are multiplied by their weights.
    Vec4 blend(std::span<const Vec4> controls, double parameter) const;

private:
    size_t degree_;
    std::vector<double> knots_;
};

/// Homogeneous control points. `weights` may be unset.
std::vector<Vec4> controlsOf(const Value& points, const Value& weights);

} // namespace scene::ifc
