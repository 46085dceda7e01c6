#include "formats/ifc/profiles.h"

#include <algorithm>
#include <cmath>

namespace scene::ifc {
namespace {

struct Corner {
    double x, y;
    double radius = 0;
};
using Corners = std::vector<Corner>;

Loop outline(const Corners& corners, const Units& units) {
    Loop points;
    std::vector<double> radii;
    for (const Corner& corner : corners) {
        points.emplace_back(corner.x, corner.y, 0);
        radii.push_back(corner.radius);
    }
    return loopOf(rounded(points, radii, units), units);
}

/// One half of an outline, and then the other: the same times `sign`, which mirrors or turns it.
Corners doubled(Corners half, const Vec2& sign) {
    Corners other = half;
    if (sign.x != sign.y)
        std::ranges::reverse(other);
    for (const Corner& corner : other)
        half.push_back({corner.x * sign.x, corner.y * sign.y, corner.radius});
    return half;
}

/// The attributes of a parameterised profile that follow its position.
struct Parameters {
    Value record;
    double radians;
    double operator[](size_t index) const { return record[index + 3].number(); }
    double optional(size_t index, double fallback = 0) const { return record[index + 3].numberOr(fallback); }
    double slope(size_t index) const { return std::tan(optional(index) * radians); }
};

struct Flange {
    double width, thickness, fillet, edge, slope;
};

/// The right half of an I-section. A sloping flange has its thickness halfway between the web and its edge.
Corners iSection(double depth, double web, const Flange& bottom, const Flange& top) {
    Corners corners;
    for (const double side : {-1, 1}) {
        const Flange& flange = side < 0 ? bottom : top;
        const double rise = flange.slope * (flange.width - web) / 4;
        const double y = depth / 2 - flange.thickness;
        const Corners part{{flange.width / 2, side * depth / 2},
                           {flange.width / 2, side * (y + rise), flange.edge},
                           {web / 2, side * (y - rise), flange.fillet}};
        if (side < 0)
            corners = part;
        else
            corners.insert(corners.end(), part.rbegin(), part.rend());
    }
    return corners;
}

Corners lSection(const Parameters& p) {
    const Vec2 half(p.optional(1, p[0]) / 2, p[0] / 2);
    const Vec2 edge = p[2] - half;
    // Each inner face has the stated thickness at the middle of the section.
    const double slope = p.slope(5);
    const Vec2 inner = (edge - slope * Vec2(edge.y, edge.x)) / (1 - slope * slope);
    return {{-half.x, -half.y},
            {half.x, -half.y},
            {half.x, edge.y - slope * half.x, p.optional(4)},
            {inner.x, inner.y, p.optional(3)},
            {edge.x - slope * half.y, half.y, p.optional(4)},
            {-half.x, half.y}};
}

Corners tSection(const Parameters& p) {
    const Vec2 half(p[1] / 2, p[0] / 2);
    const double webSlope = p.slope(7);
    const double flangeSlope = p.slope(8);
    // The web has its thickness at the middle of the depth, and the flange at a quarter of the width.
    const double atAxis = half.y - p[3] - flangeSlope * half.x / 2;
    const double y = (atAxis + flangeSlope * p[2] / 2) / (1 - flangeSlope * webSlope);
    return doubled({{p[2] / 2 - webSlope * half.y, -half.y, p.optional(6)},
                    {p[2] / 2 + webSlope * y, y, p.optional(4)},
                    {half.x, atAxis + flangeSlope * half.x, p.optional(5)},
                    {half.x, half.y}},
                   {-1, 1});
}

Corners cornersOf(const Parameters& p) {
    const Value& record = p.record;
    if (record.is("IfcIShapeProfileDef")) {
        const Flange flange{p[0], p[3], p.optional(4), p.optional(5), p.slope(6)};
        return doubled(iSection(p[1], p[2], flange, flange), {-1, 1});
    }
    if (record.is("IfcAsymmetricIShapeProfileDef")) {
        // In IFC2X3 the ninth parameter is the last, and a centre of gravity.
        const double edge = record.members().size() > 12 ? p.optional(8) : 0;
        return doubled(iSection(p[1], p[2], {p[0], p[3], p.optional(4), edge, p.slope(9)},
                                {p[5], p.optional(6, p[3]), p.optional(7), p.optional(10), p.slope(11)}),
                       {-1, 1});
    }
    if (record.is("IfcLShapeProfileDef"))
        return lSection(p);
    if (record.is("IfcTShapeProfileDef"))
        return tSection(p);
    if (record.is("IfcTrapeziumProfileDef")) {
        const double left = -(std::min(0.0, p[3]) + std::max(p[0], p[3] + p[1])) / 2;
        return {{left, -p[2] / 2}, {left + p[0], -p[2] / 2}, {left + p[3] + p[1], p[2] / 2}, {left + p[3], p[2] / 2}};
    }
    if (record.is("IfcUShapeProfileDef")) {
        const double x = p[1] / 2, y = p[0] / 2;
        return doubled({{-x, -y},
                        {x, -y},
                        {x, p[3] - y - p.slope(6) * x, p.optional(5)},
                        {p[2] - x, p[3] - y + p.slope(6) * (x - p[2]), p.optional(4)}},
                       {1, -1});
    }
    if (record.is("IfcCShapeProfileDef")) {
        const double x = p[1] / 2, y = p[0] / 2, wall = p[2], inner = p.optional(4);
        const double outer = inner > 0 ? inner + wall : 0;
        return doubled({{-x, -y, outer},
                        {x, -y, outer},
                        {x, p[3] - y},
                        {x - wall, p[3] - y},
                        {x - wall, wall - y, inner},
                        {wall - x, wall - y, inner}},
                       {1, -1});
    }
    if (!record.is("IfcZShapeProfileDef"))
        record.failAsUnknown();
    const double web = p[2] / 2, x = p[1] - web, y = p[0] / 2;
    return doubled({{-web, -y}, {x, -y}, {x, p[3] - y, p.optional(5)}, {web, p[3] - y, p.optional(4)}}, {-1, -1});
}

Region parameterised(const Parameters& p, const Units& units) {
    const Value& record = p.record;
    if (record.is("IfcRectangleProfileDef") || record.is("IfcRoundedRectangleProfileDef"))
        return {rectangle(Vec2(p[0], p[1]) / 2.0, p.optional(2), units)};
    if (record.is("IfcRectangleHollowProfileDef"))
        return {rectangle(Vec2(p[0], p[1]) / 2.0, p.optional(4), units),
                rectangle(Vec2(p[0], p[1]) / 2.0 - p[2], p.optional(3), units)};
    if (record.is("IfcCircleProfileDef") || record.is("IfcEllipseProfileDef"))
        return {ellipse({p[0], p.optional(1, p[0])}, units)};
    if (record.is("IfcCircleHollowProfileDef"))
        return {ellipse(Vec2(p[0]), units), ellipse(Vec2(p[0] - p[1]), units)};
    return {outline(cornersOf(p), units)};
}

} // namespace

Profile profileOf(const Value& record, const Units& units) {
    if (record.is("IfcArbitraryClosedProfileDef") || record.is("IfcArbitraryProfileDefWithVoids")) {
        Region region{loopOf(record[2], units)};
        for (const Value hole : record[3])
            region.push_back(loopOf(hole, units));
        return {{region}};
    }
    if (record.is("IfcArbitraryOpenProfileDef"))
        return {{{pointsOf(curveOf(record[2], units), units)}}, true};
    if (record.is("IfcCenterLineProfileDef")) {
        const Loop line = pointsOf(curveOf(record[2], units), units);
        Loop loop = shiftedLeft(line, -record[3].number() / 2);
        const Loop left = shiftedLeft(line, record[3].number() / 2);
        loop.insert(loop.end(), left.rbegin(), left.rend());
        return {{{loop}}};
    }
    Profile profile;
    if (record.is("IfcCompositeProfileDef")) {
        for (const Value member : record[2]) {
            const Profile part = profileOf(member, units);
            profile.regions.insert(profile.regions.end(), part.regions.begin(), part.regions.end());
            profile.open = part.open;
        }
    } else if (record.is("IfcDerivedProfileDef") || record.is("IfcMirroredProfileDef")) {
        profile = profileOf(record[2], units);
        const Mat4 matrix = record[3] ? matrixOf(record[3]) : Mat4(Mat3(-1, 0, 0, 0, 1, 0, 0, 0, 1));
        for (Region& region : profile.regions)
            region = transformed(std::move(region), matrix);
    } else {
        const Region region = parameterised({record, units.radians}, units);
        profile.regions.push_back(transformed(region, matrixOf(record[2])));
    }
    return profile;
}

Loop ellipse(const Vec2& radii, const Units& units) {
    return loopOf(arc(Mat4(1), radii, 0, fullTurn, units), units);
}

Loop rectangle(const Vec2& half, double radius, const Units& units) {
    return outline(doubled({{half.x, -half.y, radius}, {half.x, half.y, radius}}, {-1, -1}), units);
}

} // namespace scene::ifc
