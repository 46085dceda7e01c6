#include "libscene/ops/boxlod/fit.h"

#include "libscene/query/bounds.h"

#include <algorithm>
#include <numbers>

namespace scene::boxlod {
namespace {

constexpr size_t mostPoints = 2048;
constexpr size_t mostMembers = 256;

double surfaceOf(const Box& box) {
    const Vec3 size = box.size();
    // The diagonal decides between boxes around a line, which all have no surface.
    return size.x * size.y + size.y * size.z + size.z * size.x + 1e-6 * glm::dot(size, size);
}

Box boundsIn(const Mat3& axes, std::span<const Vec3f> points) {
    return boundsOf(points, Mat4(glm::transpose(axes)));
}

/// Axes with x along `first` and y towards `second`. The world's, if those span no plane.
Mat3 axesAlong(const Vec3& first, const Vec3& second) {
    const Vec3 normal = glm::cross(first, second);
    if (!(glm::length(normal) > 1e-6 * glm::length(first) * glm::length(second)))
        return Mat3(1);
    const Vec3 x = glm::normalize(first);
    const Vec3 z = glm::normalize(normal);
    return {x, glm::cross(z, x), z};
}

Mat3 turned(Mat3 axes, int about, double angle) {
    const Vec3 u = axes[(about + 1) % 3];
    const Vec3 v = axes[(about + 2) % 3];
    axes[(about + 1) % 3] = u * std::cos(angle) + v * std::sin(angle);
    axes[(about + 2) % 3] = v * std::cos(angle) - u * std::sin(angle);
    return axes;
}

/// Takes the best of `starts`, and turns it by ever smaller angles for as long as the box shrinks.
Mat3 bestAxes(std::span<const Vec3f> points, std::span<const Mat3> starts) {
    Mat3 best(1);
    double least = surfaceOf(boundsIn(best, points));
    const auto improves = [&](const Mat3& axes) {
        const double surface = surfaceOf(boundsIn(axes, points));
        if (!(surface < least * (1 - 1e-5)))
            return false;
        best = axes;
        least = surface;
        return true;
    };
    for (const Mat3& start : starts)
        improves(start);
    for (double angle = std::numbers::pi / 8; angle > 1e-3;) {
        bool improved = false;
        for (int about = 0; about < 3; ++about)
            improved |= improves(turned(best, about, angle)) || improves(turned(best, about, -angle));
        angle /= improved ? 1 : 2;
    }
    return best;
}

/// Along the line between two far points, and towards the point that is farthest from it.
Mat3 longAxes(std::span<const Vec3f> points) {
    const auto farthest = [&](const auto& distance) {
        return Vec3(*std::max_element(points.begin(), points.end(),
                                      [&](const Vec3& a, const Vec3& b) { return distance(a) < distance(b); }));
    };
    const Vec3 start = farthest([&](const Vec3& point) { return glm::distance(point, Vec3(points.front())); });
    const Vec3 along = farthest([&](const Vec3& point) { return glm::distance(point, start); }) - start;
    const Vec3 side = farthest([&](const Vec3& point) { return glm::length(glm::cross(point - start, along)); });
    return axesAlong(along, side - start);
}

/// Built things have their faces and edges along their best box, so the largest triangle's edges are good guesses.
std::vector<Mat3> faceAxes(const Shape& shape) {
    std::array<Vec3, 3> edges{};
    double largest = 0;
    for (size_t triangle = 0; triangle < shape.triangleCount(); ++triangle) {
        const auto corner = [&](size_t which) { return Vec3(shape.positions[shape.indices[3 * triangle + which]]); };
        const double area = glm::length(glm::cross(corner(1) - corner(0), corner(2) - corner(0)));
        if (area > largest) {
            largest = area;
            edges = {corner(1) - corner(0), corner(2) - corner(1), corner(0) - corner(2)};
        }
    }
    return {axesAlong(edges[0], edges[1]), axesAlong(edges[1], edges[2]), axesAlong(edges[2], edges[0])};
}

} // namespace

OrientedBox Fitter::fit(const Members& members) const {
    const OrientedBox upright{members.bounds()};
    if (!oriented_)
        return upright;
    const Mat3 axes = axesAround(members);
    const Box box = boundsAlong(axes, members);
    return surfaceOf(box) < surfaceOf(upright.box) ? OrientedBox{box, axes} : upright;
}

const OrientedBox& Fitter::fitOf(const Shape& shape) const {
    return shapeFits_.get(&shape, [&] {
        std::vector<Vec3f> points;
        for (size_t index = 0; index < shape.points.size(); index += 1 + shape.points.size() / mostPoints)
            points.push_back(shape.points[index]);
        std::vector<Mat3> starts = faceAxes(shape);
        starts.push_back(longAxes(points));
        const Mat3 axes = bestAxes(points, starts);
        return OrientedBox{boundsIn(axes, shape.points), axes};
    });
}

/// Searches on the corners of each shape's own best box, which are far fewer than its points.
Mat3 Fitter::axesAround(const Members& members) const {
    const Vec3 origin = members[0].bounds.center();
    std::vector<Vec3f> corners;
    Mat3 largestAxes(1);
    double largest = -1;
    for (size_t member = 0; member < members.size(); member += 1 + members.size() / mostMembers) {
        const Leaf& leaf = members[member];
        const Drawn drawn = drawnBy(geometry_, leaf);
        for (const Part& part : drawn.parts) {
            const OrientedBox& own = fitOf(*part.shape);
            const Mat4 worldFromBox = leaf.animated ? Mat4(1) : drawn.world * Mat4(own.worldFromBox);
            const Box& box = leaf.animated ? leaf.bounds : own.box;
            for (unsigned which = 0; which < 8; ++which)
                corners.emplace_back(transformPoint(worldFromBox, box.corner(which)) - origin);
            if (const double size = glm::length(transformVector(worldFromBox, box.size())); size > largest) {
                largest = size;
                largestAxes = axesAlong(worldFromBox[0], worldFromBox[1]);
            }
        }
    }
    return corners.size() == 8 ? largestAxes : bestAxes(corners, std::array{largestAxes, longAxes(corners)});
}

Box Fitter::boundsAlong(const Mat3& axes, const Members& members) const {
    const Mat4 boxFromWorld(glm::transpose(axes));
    Box box;
    for (size_t member = 0; member < members.size(); ++member) {
        if (const Leaf& leaf = members[member]; leaf.animated)
            box.add(transformBox(boxFromWorld, leaf.bounds));
        else
            addBounds(box, drawnBy(geometry_, leaf), boxFromWorld);
    }
    return box;
}

} // namespace scene::boxlod
