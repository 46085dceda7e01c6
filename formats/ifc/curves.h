#pragma once

#include "formats/ifc/placement.h"
#include "formats/ifc/solid.h"

#include <numbers>

// Curves as polylines that stay within a millimetre of them.
namespace scene::ifc {

inline constexpr double fullTurn = 2 * std::numbers::pi;

struct CurvePoint {
    Vec3 position;
    double parameter = 0;
    /// Zero unless it differs from the direction of the polyline.
    Vec3 tangent{0};
};
/// Its parameters ascend.
using Curve = std::vector<CurvePoint>;

/// The straight pieces that an arc takes: 32 or more for a circle, and never over 512.
size_t stepsFor(double radius, double angle, const Units& units);

/// An arc of the ellipse around the origin of `frame`, from its X towards its Y. The angles are radians.
Curve arc(const Mat4& frame, const Vec2& radii, double start, double sweep, const Units& units);

/// A polyline whose corners are rounded, each with its radius. The ends of an open one need the radius 0.
Curve rounded(const Loop& corners, std::span<const double> radii, const Units& units);

/// From a bounded curve or an edge.
Curve curveOf(const Value& curve, const Units& units);
/// The part between two parameters, of which either may be unset.
Curve curveOf(const Value& curve, const Value& start, const Value& end, const Units& units);

/// Without points that repeat the one before.
Loop pointsOf(const Curve& curve, const Units& units);
/// From a closed curve or a loop. The first point is not repeated.
Loop loopOf(const Curve& curve, const Units& units);
Loop loopOf(const Value& curve, const Units& units);

/// The matrix of a product's placement in the world.
Mat4 worldOf(const Value& placement, const Relation& gridOfAxis, const Units& units);

} // namespace scene::ifc
