#include "formats/ifc/curves.h"

#include "formats/ifc/spline.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace scene::ifc {
namespace {

bool coincide(const Vec3& a, const Vec3& b, const Units& units) {
    return glm::distance(a, b) * units.metres < 1e-6;
}

Curve reversed(Curve curve) {
    std::ranges::reverse(curve);
    for (CurvePoint& point : curve)
        point = {point.position, -point.parameter, -point.tangent};
    return curve;
}

/// The parameters go on from those of `curve`, which is what IFC asks of a composite.
void append(Curve& curve, const Curve& next) {
    const double shift = (curve.empty() ? 0 : curve.back().parameter) - next.front().parameter;
    for (const CurvePoint& point : next)
        curve.push_back({point.position, point.parameter + shift, point.tangent});
}

Curve polyline(const Loop& points) {
    Curve curve;
    for (const Vec3& point : points)
        curve.push_back({point, static_cast<double>(curve.size())});
    return curve;
}

Curve between(const Curve& curve, double start, double end) {
    const auto at = [&](double parameter) {
        const auto next = std::ranges::lower_bound(curve, parameter, {}, &CurvePoint::parameter);
        if (next == curve.begin() || next == curve.end() || next->parameter == parameter)
            return next == curve.end() ? curve.back() : *next;
        const double share = (parameter - next[-1].parameter) / (next->parameter - next[-1].parameter);
        return CurvePoint{glm::mix(next[-1].position, next->position, share), parameter};
    };
    Curve part{at(start)};
    for (const CurvePoint& point : curve)
        if (point.parameter > start && point.parameter < end)
            part.push_back(point);
    part.push_back(at(end));
    return part;
}

double nearestParameter(const Curve& curve, const Vec3& point) {
    std::pair nearest(infinity, curve.front().parameter);
    for (size_t index = 1; index < curve.size(); ++index) {
        const CurvePoint& from = curve[index - 1];
        const Vec3 step = curve[index].position - from.position;
        const double share =
            std::clamp(glm::dot(point - from.position, step) / (glm::dot(step, step) + 1e-300), 0., 1.);
        nearest = std::min(nearest, {glm::distance(from.position + share * step, point),
                                     glm::mix(from.parameter, curve[index].parameter, share)});
    }
    return nearest.second;
}

bool isConic(const Value& curve) {
    return curve.is("IfcCircle") || curve.is("IfcEllipse");
}

Vec2 radiiOf(const Value& conic) {
    const Vec2 radii(conic[1].number(), conic[conic.is("IfcCircle") ? 1 : 2].number());
    if (radii.x < 1e-30 || radii.y < 1e-30)
        conic.fail("has no radius");
    return radii;
}

/// Each end is a point or a parameter.
Curve trimmed(const Value& basis, const Value& first, const Value& last, bool forward, const Units& units) {
    const auto isPoint = [](const Value& end) { return end.is("IfcCartesianPoint") || end.is("IfcVertexPoint"); };
    if (basis.is("IfcLine")) {
        const Vec3 origin = pointOf(basis[0]);
        const Vec3 step = directionOf(basis[1][0], {1, 0, 0}) * basis[1][1].number();
        const auto at = [&](const Value& end) { return isPoint(end) ? pointOf(end) : origin + step * end.number(); };
        return {{at(first), 0}, {at(last), glm::distance(at(first), at(last)) / std::max(glm::length(step), 1e-30)}};
    }
    if (isConic(basis)) {
        const Mat4 frame = matrixOf(basis[0]);
        const Vec2 radii = radiiOf(basis);
        const auto angleAt = [&](const Value& end) {
            if (!isPoint(end))
                return end.number() * units.radians;
            const Vec2 local = Vec2((pointOf(end) - Vec3(frame[3])) * Mat3(frame)) / radii;
            return std::atan2(local.y, local.x);
        };
        const double sense = forward ? 1 : -1;
        double sweep = glm::mod(sense * (angleAt(last) - angleAt(first)), fullTurn);
        if (sweep < 1e-7 || (sweep < 1e-4 && std::abs(angleAt(last) - angleAt(first)) > 1))
            sweep = fullTurn;
        return arc(frame, radii, angleAt(first), sense * sweep, units);
    }
    if (basis.is("IfcTrimmedCurve") && isPoint(first) && isPoint(last))
        return trimmed(basis[0], first, last, forward != basis[3].says("F"), units);
    if (!forward)
        return reversed(trimmed(basis, last, first, true, units));
    const Curve whole = curveOf(basis, units);
    const auto parameterAt = [&](const Value& end) {
        return isPoint(end) ? nearestParameter(whole, pointOf(end)) : end.number();
    };
    const double start = parameterAt(first);
    const double end = parameterAt(last);
    if (start < end || !coincide(whole.front().position, whole.back().position, units))
        return start <= end ? between(whole, start, end) : reversed(between(whole, end, start));
    Curve part = between(whole, start, infinity);
    append(part, between(whole, -infinity, end));
    return part;
}

Curve trimmedCurve(const Value& curve, const Units& units) {
    // Where there are both, points are safer: programs disagree on the unit of angles.
    const auto choose = [](const Value& ends) { return ends[1].is("IfcCartesianPoint") ? ends[1] : ends[0]; };
    return trimmed(curve[0], choose(curve[1]), choose(curve[2]), !curve[3].says("F"), units);
}

Curve arcThrough(const Vec3& start, const Vec3& middle, const Vec3& end, const Units& units) {
    const Vec3 a = middle - start;
    const Vec3 b = end - start;
    const Vec3 normal = glm::cross(a, b);
    if (glm::length(normal) <= 1e-9 * glm::length(a) * glm::length(b))
        return polyline({start, middle, end});
    const Vec3 toCenter = glm::cross(glm::dot(a, a) * b - glm::dot(b, b) * a, normal) / (2 * glm::dot(normal, normal));
    const Mat4 frame = frameAt(start + toCenter, glm::normalize(normal), -toCenter);
    const Vec3 local = (b - toCenter) * Mat3(frame);
    return arc(frame, Vec2(glm::length(toCenter)), 0, glm::mod(std::atan2(local.y, local.x), fullTurn), units);
}

Curve indexedCurve(const Value& record, const Units& units) {
    Loop points;
    for (const Value point : record[0][0])
        points.push_back(coordinatesOf(point));
    Curve curve;
    for (const Value segment : record[1]) {
        Loop used;
        for (const Value index : segment[0])
            used.push_back(points[index.index(points.size())]);
        if (segment.is("IfcArcIndex") && used.size() == 3)
            append(curve, arcThrough(used[0], used[1], used[2], units));
        else if (!used.empty())
            append(curve, polyline(used));
    }
    return curve.empty() ? polyline(points) : curve;
}

Curve splineCurve(const Value& record) {
    const std::vector<Vec4> controls = controlsOf(record[1], record[8]);
    const Knots knots(record[0], record[5], record[6], controls.size());
    Curve curve;
    for (const double parameter : knots.steps()) {
        const Vec4 point = knots.blend(controls, parameter);
        curve.push_back({Vec3(point) / point.w, parameter});
    }
    return curve;
}

Curve compositeCurve(const Value& record, const Units& units) {
    Curve curve;
    for (const Value segment : record[0]) {
        if (segment.is("IfcCurveSegment"))
            segment.failAsUnknown();
        Curve next = curveOf(segment[2], units);
        if (segment[1].says("F"))
            next = reversed(std::move(next));
        // Some programs state the wrong sense.
        if (!curve.empty() && glm::distance(curve.back().position, next.back().position) <
                                  1e-3 * glm::distance(curve.back().position, next.front().position))
            next = reversed(std::move(next));
        append(curve, next);
    }
    return curve;
}

Curve anyCurve(const Value& record, const Units& units) {
    if (record.is("IfcPolyline") || record.is("IfcPolyLoop")) {
        Curve curve;
        for (const Value point : record[0])
            curve.push_back({pointOf(point), static_cast<double>(curve.size())});
        return curve;
    }
    if (isConic(record))
        return arc(matrixOf(record[0]), radiiOf(record), 0, fullTurn, units);
    if (record.is("IfcTrimmedCurve"))
        return trimmedCurve(record, units);
    if (record.is("IfcIndexedPolyCurve"))
        return indexedCurve(record, units);
    if (record.isKindOf("IfcCompositeCurve") || record.is("Ifc2DCompositeCurve") || record.is("IfcBoundaryCurve") ||
        record.is("IfcOuterBoundaryCurve"))
        return compositeCurve(record, units);
    if (record.is("IfcBSplineCurveWithKnots") || record.is("IfcRationalBSplineCurveWithKnots"))
        return splineCurve(record);
    if (record.is("IfcSurfaceCurve") || record.is("IfcSeamCurve") || record.is("IfcIntersectionCurve"))
        return curveOf(record[0], units);
    if (record.is("IfcEdge"))
        return polyline({pointOf(record[0]), pointOf(record[1])});
    if (record.is("IfcOrientedEdge"))
        return record[3].says("F") ? reversed(curveOf(record[2], units)) : curveOf(record[2], units);
    if (record.is("IfcEdgeCurve")) {
        Curve curve = trimmed(record[2], record[0], record[1], !record[3].says("F"), units);
        curve.front().position = pointOf(record[0]);
        curve.back().position = pointOf(record[1]);
        return curve;
    }
    if (!record.is("IfcEdgeLoop"))
        record.failAsUnknown();
    Curve curve;
    for (const Value edge : record[0])
        append(curve, curveOf(edge, units));
    return curve;
}

/// Where two axes of a grid cross, after each has moved to its left by its offset.
std::pair<Vec3, Vec3> crossingAndTangent(const Value& intersection, const Units& units) {
    const Vec3 offsets = coordinatesOf(intersection[1]);
    std::array<Loop, 2> axes;
    for (int side = 0; side < 2; ++side) {
        const Value axis = intersection[0][side];
        const Curve curve =
            axis[1].is("IfcLine")
                ? polyline({pointOf(axis[1][0]), pointOf(axis[1][0]) + directionOf(axis[1][1][0], {1, 0, 0})})
                : curveOf(axis[1], units);
        axes[side] = shiftedLeft(pointsOf(axis[2].says("F") ? reversed(curve) : curve, units), offsets[side]);
    }
    // Axes need not be drawn as far as their crossing, so the pieces that miss it least are taken.
    double least = infinity;
    std::pair<Vec3, Vec3> best;
    for (size_t i = 1; i < axes[0].size(); ++i)
        for (size_t j = 1; j < axes[1].size(); ++j) {
            const Vec3 a = axes[0][i] - axes[0][i - 1];
            const Vec3 b = axes[1][j] - axes[1][j - 1];
            const Vec3 gap = axes[1][j - 1] - axes[0][i - 1];
            const Vec2 shares = Vec2(glm::cross(gap, b).z, glm::cross(gap, a).z) / glm::cross(a, b).z;
            if (const double miss = glm::distance(shares, glm::clamp(shares, 0.0, 1.0)); miss < least) {
                least = miss;
                best = {axes[0][i - 1] + shares.x * a + Vec3(0, 0, offsets.z), a};
            }
        }
    if (least == infinity)
        intersection.fail("has axes that do not cross");
    return best;
}

} // namespace

size_t stepsFor(double radius, double angle, const Units& units) {
    // A chord over the angle a misses the arc by r a² / 8.
    const double inQuarter = std::ceil(fullTurn / 4 * std::sqrt(std::abs(radius) * units.metres / 8e-3));
    const double steps = std::fmax(inQuarter, 8) * 4 * std::abs(angle) / fullTurn;
    return static_cast<size_t>(std::fmax(1, std::fmin(std::ceil(steps - 1e-3), 512)));
}

Curve arc(const Mat4& frame, const Vec2& radii, double start, double sweep, const Units& units) {
    const size_t steps = stepsFor(std::max(radii.x, radii.y), sweep, units);
    Curve curve;
    for (size_t step = 0; step <= steps; ++step) {
        const double turn = sweep * static_cast<double>(step) / static_cast<double>(steps);
        const Vec2 unit(std::cos(start + turn), std::sin(start + turn));
        curve.push_back({transformPoint(frame, Vec3(radii * unit, 0)), std::abs(turn) / units.radians,
                         transformVector(frame, Vec3(radii * Vec2(-unit.y, unit.x) * sweep, 0))});
    }
    return curve;
}

Curve rounded(const Loop& corners, std::span<const double> radii, const Units& units) {
    Curve curve;
    for (size_t index = 0; index < corners.size(); ++index) {
        const Vec3& corner = corners[index];
        const Vec3 in = glm::normalize(corner - corners[(index + corners.size() - 1) % corners.size()]);
        const Vec3 out = glm::normalize(corners[(index + 1) % corners.size()] - corner);
        const Vec3 axis = glm::cross(in, out);
        if (radii[index] > 0 && glm::length(axis) > 1e-6) {
            const double turn = std::atan2(glm::length(axis), glm::dot(in, out));
            const Vec3 inward = glm::cross(glm::normalize(axis), in);
            const Vec3 center = corner + radii[index] * (inward - in * std::tan(turn / 2));
            append(curve, arc(frameAt(center, glm::normalize(axis), -inward), Vec2(radii[index]), 0, turn, units));
        } else {
            curve.push_back({corner});
        }
    }
    return curve;
}

Curve curveOf(const Value& curve, const Units& units) {
    Curve points = anyCurve(curve, units);
    if (points.empty())
        curve.fail("has no points");
    return points;
}

Curve curveOf(const Value& curve, const Value& start, const Value& end, const Units& units) {
    if (start && end && (isConic(curve) || curve.is("IfcLine")))
        return trimmed(curve, start, end, true, units);
    Curve whole = curveOf(curve, units);
    // Programs that mean the whole curve often end it at 1, and each counts a composite's parameter in its own way.
    if (start.numberOr(0) == 0 && (end.numberOr(1) == 1 || curve.is("IfcCompositeCurve")))
        return whole;
    return between(whole, start.numberOr(-infinity), end.numberOr(infinity));
}

Loop pointsOf(const Curve& curve, const Units& units) {
    Loop points;
    points.reserve(curve.size());
    for (const CurvePoint& point : curve)
        if (points.empty() || !coincide(points.back(), point.position, units))
            points.push_back(point.position);
    return points;
}

Loop loopOf(const Value& curve, const Units& units) {
    return loopOf(curveOf(curve, units), units);
}

Loop loopOf(const Curve& curve, const Units& units) {
    Loop points = pointsOf(curve, units);
    if (points.size() > 1 && coincide(points.front(), points.back(), units))
        points.pop_back();
    return points;
}

Mat4 worldOf(const Value& placement, const Relation& gridOfAxis, const Units& units) {
    if (!placement)
        return Mat4(1);
    if (placement.is("IfcLocalPlacement") || (placement.is("IfcLinearPlacement") && placement[2]))
        return worldOf(placement[0], gridOfAxis, units) * matrixOf(placement[placement[2] ? 2 : 1]);
    if (!placement.is("IfcGridPlacement"))
        placement.failAsUnknown();
    // IFC4X3 put an attribute in front.
    const size_t first = placement[0].is("IfcVirtualGridIntersection") ? 0 : 1;
    const auto [origin, tangent] = crossingAndTangent(placement[first], units);
    const Value towards = placement[first + 1];
    const Vec3 x = towards.is("IfcVirtualGridIntersection") ? crossingAndTangent(towards, units).first - origin
                                                            : directionOf(towards, tangent);
    // The grid is found through a relation, so the placement's own count of references must bound the recursion.
    return worldOf(placement.follow(gridOfAxis[placement[first][0][0]])[5], gridOfAxis, units) *
           frameAt(origin, {0, 0, 1}, x);
}

} // namespace scene::ifc
