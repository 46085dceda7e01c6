#pragma once

#include "libscene/base/math.h"

#include <vector>

// Convex polygons in a plane.
namespace scene {

/// Its corners run counter-clockwise.
using Polygon = std::vector<Vec2>;

inline double cross(const Vec2& a, const Vec2& b) {
    return a.x * b.y - a.y * b.x;
}

/// A linear function of the plane.
struct LinearFunction {
    Vec2 slope{0};
    double offset = 0;

    double operator()(const Vec2& point) const { return glm::dot(slope, point) + offset; }
    LinearFunction operator-() const { return {-slope, -offset}; }
};

/// Positive to the left of the line through `from` and `to`.
inline LinearFunction leftOf(const Vec2& from, const Vec2& to) {
    return {{from.y - to.y, to.x - from.x}, cross(to - from, -from)};
}

/// Negative if the corners run clockwise.
double areaOf(const Polygon& polygon);
/// The mean of the corners.
Vec2 middleOf(const Polygon& polygon);
/// Whether it is narrower than about `width`, or empty.
bool isSliver(const Polygon& polygon, double width);

/// The part where `keep` is not negative.
Polygon clip(const Polygon& polygon, const LinearFunction& keep);
Polygon intersect(Polygon polygon, const Polygon& other);
/// What lies outside `hole`, as convex pieces, some of which may be slivers.
std::vector<Polygon> subtract(Polygon polygon, const Polygon& hole);

} // namespace scene
