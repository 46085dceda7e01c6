#pragma once

#include "libscene/base/math.h"

#include <array>

// Cubic Bezier curves, as animation curves use them.
namespace scene {

inline double bezier(double a, double b, double c, double d, double t) {
    const double s = 1 - t;
    return s * s * (s * a + 3 * t * b) + t * t * (3 * s * c + t * d);
}

/// The y at `x` of a curve whose x never falls. Each of the `bisections` halves the error of its parameter.
inline double bezierAt(const std::array<Vec2, 4>& points, double x, int bisections) {
    double t = 0.5;
    for (double step = 0.25; bisections-- > 0; step /= 2)
        t += bezier(points[0].x, points[1].x, points[2].x, points[3].x, t) < x ? step : -step;
    return bezier(points[0].y, points[1].y, points[2].y, points[3].y, t);
}

} // namespace scene
