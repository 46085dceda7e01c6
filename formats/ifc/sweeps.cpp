#include "formats/ifc/sweeps.h"

#include "libscene/mesh/normals.h"

#include <algorithm>
#include <cmath>
#include <functional>

namespace scene::ifc {
namespace {

/// What `sectionsOf` makes of each region of a swept solid's profile, placed. `end` is the profile that it tapers to,
/// whose sections must take as many `steps`; for the first they are 0.
Solid swept(const Value& record, const Value& end, bool capped, const Units& units,
            const std::function<std::vector<Region>(const Region&, size_t steps)>& sectionsOf) {
    const Profile profile = profileOf(record[0], units);
    const Profile last = end ? profileOf(end, units) : Profile();
    Solid solid;
    for (size_t index = 0; index < profile.regions.size(); ++index) {
        std::vector<Region> sections = sectionsOf(profile.regions[index], 0);
        if (end) {
            if (index >= last.regions.size() ||
                !std::ranges::equal(profile.regions[index], last.regions[index], {}, &Loop::size, &Loop::size))
                record.fail("tapers between profiles whose corners do not match");
            const std::vector<Region> others = sectionsOf(last.regions[index], sections.size() - 1);
            for (size_t step = 0; step < sections.size(); ++step)
                for (size_t loop = 0; loop < sections[step].size(); ++loop)
                    std::ranges::transform(sections[step][loop], others[step][loop], sections[step][loop].begin(),
                                           [&](const Vec3& a, const Vec3& b) {
                                               return glm::mix(a, b, double(step) / double(sections.size() - 1));
                                           });
        }
        append(solid, loft(sections, capped, profile.open));
    }
    return transformed(std::move(solid), matrixOf(record[1]));
}

bool isRing(const Curve& path, const Units& units) {
    return loopOf(path, units).size() < pointsOf(path, units).size();
}

/// Copies of `region` along a path, mitred at its corners. `xAlong` gives its X axis from the direction of the path
/// and the X axis so far.
std::vector<Region> along(const Region& region, const Curve& curve, const Value& record, const Units& units,
                          const std::function<Vec3(const Vec3& direction, const Vec3& x)>& xAlong) {
    const Loop path = pointsOf(curve, units);
    if (path.size() < 2)
        record.fail("has a path of no length");
    const auto heading = [&](size_t end) { return glm::normalize(path[end] - path[end - 1]); };
    const size_t last = path.size() - 1;
    const bool ring = isRing(curve, units);
    const Vec3 start = ring ? heading(last) : scene::directionOf(curve.front().tangent).value_or(heading(1));
    const Vec3 finish = ring ? heading(1) : scene::directionOf(curve.back().tangent).value_or(heading(last));
    std::vector<Region> sections;
    Vec3 x(1, 0, 0);
    for (size_t index = 0; index <= last; ++index) {
        const Vec3 in = index > 0 ? heading(index) : start;
        const Vec3 out = index < last ? heading(index + 1) : finish;
        const Vec3 forward = index < last || ring ? in : out;
        const bool mitred = (ring || (index > 0 && index < last)) && glm::dot(in, out) > -0.99;
        const Vec3 mitre = mitred ? in + out : forward;
        Mat4 frame = frameAt(path[index], forward, xAlong(forward, x));
        for (int axis = 0; axis < 2; ++axis)
            frame[axis] -= frame[2] * (glm::dot(Vec3(frame[axis]), mitre) / glm::dot(forward, mitre));
        sections.push_back(transformed(region, frame));
        x = frame[0];
    }
    return sections;
}

} // namespace

Solid extruded(const Value& record, const Units& units) {
    const Mat4 step = translationMatrix(directionOf(record[2], {0, 0, 1}) * record[3].number());
    return swept(
        record, record[4], record.isKindOf("IfcExtrudedAreaSolid"), units,
        [&](const Region& region, size_t /*steps*/) { return std::vector{region, transformed(region, step)}; });
}

Solid revolved(const Value& record, const Units& units) {
    const double angle = std::clamp(record[3] ? record[3].number() * units.radians : fullTurn, -fullTurn, fullTurn);
    const bool whole = std::abs(angle) > fullTurn - 1e-4;
    return swept(record, record[4], !whole || record[4], units, [&](const Region& region, size_t steps) {
        return turned(region, matrixOf(record[2]), whole ? fullTurn : angle, units, steps);
    });
}

Solid sweptDisk(const Value& record, const Units& units) {
    Curve path = curveOf(record[0], record[3], record[4], units);
    if (const double fillet = record[5].numberOr(0); fillet > 0) {
        const Loop corners = pointsOf(path, units);
        std::vector<double> radii(corners.size(), fillet);
        radii.front() = radii.back() = 0;
        path = rounded(corners, radii, units);
    }
    Region disk{ellipse(Vec2(record[1].number()), units)};
    if (record[2].numberOr(0) > 0)
        disk.push_back(ellipse(Vec2(record[2].number()), units));
    return loft(along(disk, path, record, units, [](const Vec3& /*direction*/, const Vec3& x) { return x; }),
                !isRing(path, units));
}

Solid sweptArea(const Value& record, const Units& units) {
    const Curve path = curveOf(record[2], record[3], record[4], units);
    const Value guide = record[5];
    const bool wall = guide.is("IfcSurfaceOfLinearExtrusion");
    if (!wall && !guide.is("IfcPlane") && !guide.is("IfcDirection"))
        guide.failAsUnknown();
    const Vec3 fixed = wall                   ? transformVector(matrixOf(guide[1]), directionOf(guide[2], {0, 0, 1}))
                       : guide.is("IfcPlane") ? Vec3(matrixOf(guide[0])[2])
                                              : directionOf(guide, {0, 0, 1});
    return swept(record, {}, !isRing(path, units), units, [&](const Region& region, size_t /*steps*/) {
        return along(region, path, record, units, [&](const Vec3& direction, const Vec3& /*x*/) {
            return wall ? glm::cross(direction, fixed) : fixed;
        });
    });
}

std::vector<Region> turned(const Region& region, const Mat4& axis, double angle, const Units& units, size_t steps) {
    const Region local = transformed(region, glm::inverse(axis));
    double radius = 0;
    for (const Vec3& point : local.front())
        radius = std::max(radius, glm::length(Vec2(point)));
    steps = steps > 0 ? steps : stepsFor(radius, angle, units);
    std::vector<Region> sections{region};
    for (size_t step = 1; step <= steps; ++step) {
        const double turn = angle * static_cast<double>(step) / static_cast<double>(steps);
        sections.push_back(transformed(local, axis * frameAt(Vec3(0), {0, 0, 1}, {std::cos(turn), std::sin(turn), 0})));
    }
    if (angle == fullTurn)
        sections.back() = region;
    return sections;
}

} // namespace scene::ifc
