#include "formats/ifc/faces.h"

#include "formats/ifc/spline.h"
#include "formats/ifc/sweeps.h"
#include "libscene/mesh/boolean.h"
#include "libscene/mesh/normals.h"

#include <glm/ext/vector_int2.hpp>
#include <glm/vector_relational.hpp>

#include <algorithm>
#include <cmath>
#include <utility>

namespace scene::ifc {
namespace {

/// A surface as rows of points. A place (u, v) on it counts rows and the points in them.
class Grid {
public:
    Grid(std::vector<Loop> rows, const Value& surface) : rows_(std::move(rows)) {
        if (rows_.size() < 2 || rows_.front().size() < 2)
            surface.fail("has no area");
        size_ = Vec2(rows_.size() - 1, rows_.front().size() - 1);
    }

    const Vec2& size() const { return size_; }

    Vec3 at(const Vec2& place) const {
        const Vec2 cell = glm::clamp(glm::floor(place), Vec2(0), size_ - 1.0);
        const Vec2 share = place - cell;
        const glm::ivec2 index(cell);
        const auto inRow = [&](const Loop& row) { return glm::mix(row[index.y], row[index.y + 1], share.y); };
        return glm::mix(inRow(rows_[index.x]), inRow(rows_[index.x + 1]), share.x);
    }

    /// Whether the surface comes round to its start along an axis.
    bool closed(int axis) const {
        Vec2 start = size_ * 0.37, end = start;
        start[axis] = 0;
        end[axis] = size_[axis];
        return same(start, end);
    }

    /// Whether a step along an axis stays on the spot, as at a pole.
    bool pinched(Vec2 place, int axis) const {
        Vec2 other = place;
        place[axis] = 0;
        other[axis] = size_[axis] / 2;
        return same(place, other);
    }

    /// Gauss-Newton steps in each cell around the nearest points of the grid.
    Vec2 placeOf(const Vec3& point) const {
        const auto squaredGap = [&](const Vec3& other) { return glm::dot(other - point, other - point); };
        double nearest = infinity;
        for (const Loop& row : rows_)
            for (const Vec3& corner : row)
                nearest = std::min(nearest, squaredGap(corner));
        Vec2 best(0);
        for (size_t u = 1; u < rows_.size(); ++u)
            for (size_t v = 1; v < rows_[u].size(); ++v) {
                if (std::min({squaredGap(rows_[u][v]), squaredGap(rows_[u - 1][v]), squaredGap(rows_[u][v - 1]),
                              squaredGap(rows_[u - 1][v - 1])}) > 1.5 * nearest + 1e-20)
                    continue;
                const Vec2 place = placeInCell(point, Vec2(u - 1, v - 1));
                if (squaredGap(at(place)) < squaredGap(at(best)))
                    best = place;
            }
        return glm::mix(best, glm::round(best), glm::lessThan(glm::abs(best - glm::round(best)), Vec2(1e-4)));
    }

private:
    bool same(const Vec2& a, const Vec2& b) const {
        return glm::distance(at(a), at(b)) < 1e-6 * glm::distance(at(size_ * 0.2), at(size_ * 0.7));
    }

    Vec2 placeInCell(const Vec3& point, const Vec2& cell) const {
        Vec2 share(0.5);
        for (int round = 0; round < 4; ++round) {
            const Vec3 u = at(cell + Vec2(1, share.y)) - at(cell + Vec2(0, share.y));
            const Vec3 v = at(cell + Vec2(share.x, 1)) - at(cell + Vec2(share.x, 0));
            const Vec3 gap = point - at(cell + share);
            const Vec3 normal = glm::cross(u, v);
            const Vec2 step = Vec2(glm::dot(glm::cross(gap, v), normal), glm::dot(glm::cross(u, gap), normal)) /
                              glm::dot(normal, normal);
            if (std::isfinite(step.x + step.y))
                share = glm::clamp(share + step, 0.0, 1.0);
        }
        return cell + share;
    }

    std::vector<Loop> rows_;
    Vec2 size_;
};

/// Each point of `line` becomes a row that reaches as far along `direction` as `bounds` do.
std::vector<Loop> extrudedRows(const Loop& line, const Vec3& direction, const Vec3& across, const Region& bounds) {
    Box heights;
    for (const Loop& loop : bounds)
        for (const Vec3& point : loop)
            heights.add(Vec3(glm::dot(point - line.front(), across) / glm::dot(direction, across)));
    std::vector<Loop> rows;
    for (const Vec3& point : line)
        if (std::isfinite(heights.size().x))
            rows.push_back({point + direction * heights.min.x, point + direction * heights.max.x});
    return rows;
}

std::vector<Loop> revolvedRows(const Loop& line, const Mat4& axis, const Units& units) {
    std::vector<Loop> rows;
    for (const Region& section : turned({line}, axis, fullTurn, units))
        rows.push_back(section.front());
    return rows;
}

std::vector<Loop> splineRows(const Value& surface) {
    std::vector<std::vector<Vec4>> controls;
    Value::Iterator weights = surface[12].begin();
    for (const Value row : surface[2]) {
        controls.push_back(controlsOf(row, *weights));
        ++weights;
        if (controls.back().size() != controls.front().size())
            surface.fail("has rows of different lengths");
    }
    const Knots u(surface[0], surface[7], surface[9], controls.size());
    const Knots v(surface[1], surface[8], surface[10], controls.front().size());
    const std::vector<double> steps = u.steps();
    std::vector<Loop> rows(steps.size());
    for (const double parameter : v.steps()) {
        std::vector<Vec4> column;
        for (const std::vector<Vec4>& row : controls)
            column.push_back(v.blend(row, parameter));
        for (size_t row = 0; row < rows.size(); ++row) {
            const Vec4 point = u.blend(column, steps[row]);
            rows[row].push_back(Vec3(point) / point.w);
        }
    }
    return rows;
}

/// In the order of the surface's own parameters, which decides its front.
std::vector<Loop> rowsOf(const Value& surface, const Region& bounds, const Units& units) {
    if (surface.is("IfcBSplineSurfaceWithKnots") || surface.is("IfcRationalBSplineSurfaceWithKnots"))
        return splineRows(surface);
    if (surface.is("IfcSurfaceOfLinearExtrusion") || surface.is("IfcSurfaceOfRevolution")) {
        const Mat4 frame = matrixOf(surface[1]);
        const Loop line = transformed({pointsOf(curveOf(surface[0][2], units), units)}, frame).front();
        if (surface.is("IfcSurfaceOfRevolution"))
            return revolvedRows(line, frame * matrixOf(surface[2]), units);
        return extrudedRows(line, transformVector(frame, directionOf(surface[2], {0, 0, 1})), frame[2], bounds);
    }
    const bool torus = surface.is("IfcToroidalSurface");
    const bool cylinder = surface.is("IfcCylindricalSurface");
    if (!torus && !cylinder && !surface.is("IfcSphericalSurface") && !surface.is("IfcSphere"))
        surface.failAsUnknown();
    const Mat4 frame = matrixOf(surface[0]);
    const double radius = surface[1].number();
    if (cylinder)
        return extrudedRows(pointsOf(arc(frame, Vec2(radius), 0, fullTurn, units), units), frame[2], frame[2], bounds);
    const Mat4 upright = frame * frameAt({torus ? radius : 0, 0, 0}, {0, -1, 0}, {1, 0, 0});
    const Curve meridian = torus ? arc(upright, Vec2(surface[2].number()), 0, fullTurn, units)
                                 : arc(upright, Vec2(radius), -fullTurn / 4, fullTurn / 2, units);
    return revolvedRows(pointsOf(meridian, units), frame, units);
}

/// The edges of a face, as places on its grid and as they lie in space.
struct Border {
    std::vector<csg::Segment> places, points;

    Border(const Grid& grid, const Region& bounds) {
        const Vec2 period = grid.size() * Vec2(grid.closed(0), grid.closed(1));
        for (const Loop& loop : bounds) {
            Vec2 previous = grid.placeOf(loop.back());
            for (size_t index = 0; index < loop.size(); ++index) {
                Vec2 to = grid.placeOf(loop[index]);
                Vec2 from = std::exchange(previous, to);
                for (int axis = 0; axis < 2; ++axis)
                    if (grid.pinched(from, axis))
                        from[axis] = to[axis];
                    else if (grid.pinched(to, axis))
                        to[axis] = from[axis];
                    else if (period[axis] > 0)
                        to[axis] -= period[axis] * std::round((to[axis] - from[axis]) / period[axis]);
                add(from, to, period, {loop[(index + loop.size() - 1) % loop.size()], loop[index]});
            }
        }
    }

    /// On a closed surface, an edge at the seam shows on both of its sides.
    void add(const Vec2& from, const Vec2& to, const Vec2& period, const csg::Segment& edge) {
        for (const double u : {0, -1, 1})
            for (const double v : {0, -1, 1})
                if ((u == 0 || period.x > 0) && (v == 0 || period.y > 0) && from != to) {
                    places.push_back({Vec3(from + period * Vec2(u, v), 0), Vec3(to + period * Vec2(u, v), 0)});
                    points.push_back(edge);
                }
    }

    bool parts(const Vec3& a, const Vec3& b) const {
        const auto left = [](const Vec3& from, const Vec3& to, const Vec3& point) {
            return glm::cross(to - from, point - from).z > 0;
        };
        return std::ranges::count_if(places,
                                     [&](const csg::Segment& edge) {
                                         return left(a, b, edge[0]) != left(a, b, edge[1]) &&
                                                left(edge[0], edge[1], a) != left(edge[0], edge[1], b);
                                     }) %
                   2 ==
               1;
    }

    /// A place on the border is put on the edge itself, which the next face has too.
    Vec3 pointAt(const Vec3& place, const Grid& grid) const {
        for (size_t index = 0; index < places.size(); ++index) {
            const auto& [from, to] = places[index];
            const double share = std::clamp(glm::dot(place - from, to - from) / glm::dot(to - from, to - from), 0., 1.);
            if (glm::distance(glm::mix(from, to, share), place) < 1e-5)
                return glm::mix(points[index][0], points[index][1], share);
        }
        return grid.at(place);
    }
};

/// A place, and whether it is in the face. Beyond a free side of the grid is outside. If there is none, as on a sphere,
/// the face lies to the left of its border.
std::pair<Vec3, bool> knownPlace(const Grid& grid, const Border& border, bool sameSense) {
    if (border.places.empty())
        return {Vec3(0), true};
    for (int axis = 0; axis < 2; ++axis)
        for (const double side : {0.0, grid.size()[axis]}) {
            Vec2 place = grid.size() * 0.4321;
            place[axis] = side;
            if (grid.closed(axis) || grid.pinched(place, 1 - axis))
                continue;
            place[axis] += side == 0 ? -1e-3 : 1e-3;
            return {Vec3(place, 0), false};
        }
    const auto& [from, to] = border.places.front();
    return {glm::mix(from, to, 0.4321) + glm::cross(Vec3(0, 0, sameSense ? 1e-3 : -1e-3), to - from), true};
}

void addCurved(Solid& solid, const Value& surface, const Region& bounds, bool sameSense, const Units& units) {
    const Grid grid(rowsOf(surface, bounds, units), surface);
    const Border border(grid, bounds);
    const auto [known, inside] = knownPlace(grid, border, sameSense);
    const glm::ivec2 size(grid.size());
    for (int u = 0; u < size.x; ++u)
        for (int v = 0; v < size.y; ++v)
            for (Loop& piece :
                 csg::piecesOf({{u, v, 0}, {u + 1, v, 0}, {u + 1, v + 1, 0}, {u, v + 1, 0}}, border.places, 1e-6)) {
                if (border.parts(known, csg::middleOf(piece)) == inside)
                    continue;
                for (Vec3& corner : piece)
                    corner = border.pointAt(corner, grid);
                if (!sameSense)
                    std::ranges::reverse(piece);
                addRegion(solid, {piece}, true);
            }
}

} // namespace

void addFace(Solid& solid, const Value& face, const Units& units) {
    Region bounds;
    for (const Value bound : face[0]) {
        if (bound[0].is("IfcVertexLoop"))
            continue;
        bounds.push_back(loopOf(bound[0], units));
        if (bound[1].says("F"))
            std::ranges::reverse(bounds.back());
    }
    if (const Value surface = face[1]; surface && !surface.is("IfcPlane")) {
        addCurved(solid, surface, bounds, !face[2].says("F"), units);
        return;
    }
    // Files call any number of the bounds the outer one.
    if (bounds.size() > 1)
        std::iter_swap(bounds.begin(), std::ranges::max_element(
                                           bounds, {}, [](const Loop& loop) { return glm::length(areaVector(loop)); }));
    addRegion(solid, bounds);
}

void addSurface(Solid& solid, const Value& surface, const Units& units) {
    addCurved(solid, surface, {}, true, units);
}

} // namespace scene::ifc
