#include "libscene/mesh/boolean.h"

#include "libscene/mesh/box_hierarchy.h"
#include "libscene/mesh/normals.h"
#include "libscene/mesh/stitch.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace scene::csg {
namespace {

struct Plane {
    Vec3 point, normal;
    double tolerance;

    /// Zero within the tolerance.
    double heightOf(const Vec3& other) const {
        const double height = glm::dot(other - point, normal);
        return std::abs(height) <= tolerance ? 0 : height;
    }
    Plane flipped() const { return {point, -normal, tolerance}; }
};

Vec3 crossing(const Vec3& a, double heightA, const Vec3& b, double heightB) {
    return a + (b - a) * (heightA / (heightA - heightB));
}

/// The part above the plane, which is empty if nothing rises above it.
Loop above(const Loop& polygon, const Plane& plane) {
    Loop part;
    bool rises = false;
    for (size_t index = 0; index < polygon.size(); ++index) {
        const Vec3& next = polygon[(index + 1) % polygon.size()];
        const double height = plane.heightOf(polygon[index]);
        const double nextHeight = plane.heightOf(next);
        rises |= height > 0;
        if (height >= 0)
            part.push_back(polygon[index]);
        if (height * nextHeight < 0)
            part.push_back(crossing(polygon[index], height, next, nextHeight));
    }
    return rises ? part : Loop();
}

std::vector<Segment> above(const std::vector<Segment>& segments, const Plane& plane) {
    std::vector<Segment> parts;
    for (Segment segment : segments) {
        const std::array heights{plane.heightOf(segment[0]), plane.heightOf(segment[1])};
        if (heights[0] * heights[1] < 0)
            segment[heights[0] < 0 ? 0 : 1] = crossing(segment[0], heights[0], segment[1], heights[1]);
        if (heights[0] > 0 || heights[1] > 0)
            parts.push_back(segment);
    }
    return parts;
}

/// Adds where a convex polygon meets the plane. One that lies in it is outlined by its neighbours.
void addTrace(std::vector<Segment>& traces, const Loop& polygon, const Plane& plane) {
    Loop points;
    bool leaves = false;
    for (size_t index = 0; index < polygon.size(); ++index) {
        const Vec3& next = polygon[(index + 1) % polygon.size()];
        const double height = plane.heightOf(polygon[index]);
        const double nextHeight = plane.heightOf(next);
        leaves |= height != 0;
        if (height == 0)
            points.push_back(polygon[index]);
        else if (height * nextHeight < 0)
            points.push_back(crossing(polygon[index], height, next, nextHeight));
    }
    for (size_t index = 0; leaves && index + (points.size() > 2 ? 0 : 1) < points.size(); ++index)
        if (const Vec3& next = points[(index + 1) % points.size()];
            glm::distance(points[index], next) > plane.tolerance)
            traces.push_back({points[index], next});
}

std::vector<Box> boxesAround(const Solid& solid, double margin) {
    std::vector<Box> boxes;
    for (const Face& face : solid) {
        const Box box = boxOf(face.corners);
        boxes.push_back({box.min - margin, box.max + margin});
    }
    return boxes;
}

/// Positive from behind the polygon.
double solidAngle(const Loop& polygon, const Vec3& point) {
    double half = 0;
    const Vec3 a = glm::normalize(polygon[0] - point);
    Vec3 b = glm::normalize(polygon[1] - point);
    for (size_t corner = 2; corner < polygon.size(); ++corner) {
        const Vec3 c = glm::normalize(polygon[corner] - point);
        half += std::atan2(glm::dot(a, glm::cross(b, c)), 1 + glm::dot(a, b) + glm::dot(b, c) + glm::dot(c, a));
        b = c;
    }
    return 2 * half;
}

/// A solid, ready to be asked where it is.
class Operand {
public:
    Operand(const Solid& solid, double tolerance)
        : solid_(solid), tolerance_(tolerance), tree_(boxesAround(solid, 3 * tolerance)), box_(tree_.nodes()[0].box),
          areas_(tree_.nodes().size(), Vec3(0)) {
        for (size_t node = areas_.size(); node-- > 0;) {
            if (tree_.nodes()[node].after > node + 1)
                areas_[node] = areas_[node + 1] + areas_[tree_.nodes()[node + 1].after];
            else
                for (const size_t face : tree_.itemsOf(tree_.nodes()[node]))
                    areas_[node] += areaVector(solid[face].corners) / 2.0;
        }
    }

    bool isNear(const Operand& other) const { return overlap(box_, other.box_); }

    /// The parts of `faces` that `stays` accepts, given whether this solid is in front of them and behind them.
    Solid filter(Solid faces, bool (*stays)(bool front, bool back)) const {
        Solid kept;
        for (Face& face : faces) {
            const Box box = boxOf(face.corners);
            if (!overlap(box, box_)) {
                if (stays(false, false))
                    kept.push_back(std::move(face));
                continue;
            }
            // A face narrower than the tolerance cannot be cut across. Stitching closes its place.
            const Vec3 area = areaVector(face.corners);
            if (!(glm::length(area) > 2 * tolerance_ * glm::length(box.size())))
                continue;
            const Plane plane{face.corners[0], glm::normalize(area), tolerance_};
            std::vector<Loop> pieces = piecesOf(face.corners, tracesIn(plane, box), tolerance_);
            const size_t gone = std::erase_if(pieces, [&](const Loop& piece) {
                const Vec3 middle = middleOf(piece);
                const Vec3 step = 1.5 * tolerance_ * plane.normal;
                return !stays(contains(middle + step), contains(middle - step));
            });
            if (gone == 0)
                pieces = {face.corners};
            for (Loop& piece : pieces)
                kept.push_back({std::move(piece), face.smooth, face.style});
        }
        return kept;
    }

private:
    /// In the order of the faces, which the pieces depend on.
    std::vector<Segment> tracesIn(const Plane& plane, const Box& box) const {
        std::vector<size_t> near;
        tree_.forEachNear(box, [&](size_t face) { near.push_back(face); });
        std::ranges::sort(near);
        std::vector<Segment> traces;
        for (const size_t face : near)
            addTrace(traces, solid_[face].corners, plane);
        return traces;
    }

    /// By the solid angle that its faces fill, which small gaps hardly change. A far group of faces counts as one.
    bool contains(const Vec3& point) const {
        if (!box_.contains({point, point}))
            return false;
        double angle = 0;
        const auto isClose = [&](size_t node) {
            const Box& box = tree_.nodes()[node].box;
            const double distance = glm::distance(box.center(), point);
            if (distance < 1.5 * glm::length(box.size()))
                return true;
            angle += glm::dot(areas_[node], box.center() - point) / (distance * distance * distance);
            return false;
        };
        tree_.walk(isClose, [&](size_t face) { angle += solidAngle(solid_[face].corners, point); });
        return std::abs(angle) > 2 * std::numbers::pi;
    }

    const Solid& solid_;
    double tolerance_;
    BoxHierarchy tree_;
    Box box_;
    /// For each node of the tree: the sum of its faces' normals, each as long as its area.
    std::vector<Vec3> areas_;
};

bool notInFront(bool front, bool /*back*/) {
    return !front;
}
bool notBehind(bool /*front*/, bool back) {
    return !back;
}
bool behind(bool /*front*/, bool back) {
    return back;
}
bool allAround(bool front, bool back) {
    return front && back;
}
bool nowhere(bool front, bool back) {
    return !front && !back;
}

} // namespace

Solid difference(const Solid& solid, std::span<const Solid> cutters, double tolerance) {
    const Operand whole(solid, tolerance);
    std::vector<Operand> operands;
    Solid result = solid;
    for (const Solid& cutter : cutters)
        result = operands.emplace_back(cutter, tolerance).filter(std::move(result), notBehind);
    for (size_t index = 0; index < cutters.size(); ++index) {
        Solid lining = whole.filter(cutters[index], allAround);
        // Where the faces of two cutters coincide, the first gives the lining.
        for (size_t other = 0; other < cutters.size(); ++other)
            if (other != index && operands[other].isNear(operands[index]))
                lining = operands[other].filter(std::move(lining), other < index ? nowhere : notInFront);
        turnOver(lining);
        for (Face& face : lining)
            face.style = solid.front().style;
        append(result, std::move(lining));
    }
    return stitched(std::move(result), tolerance);
}

Solid intersection(const Solid& a, const Solid& b, double tolerance) {
    Solid result = Operand(b, tolerance).filter(a, behind);
    append(result, Operand(a, tolerance).filter(b, allAround));
    return stitched(std::move(result), tolerance);
}

Solid unionOf(const Solid& a, const Solid& b, double tolerance) {
    Solid result = Operand(b, tolerance).filter(a, notInFront);
    append(result, Operand(a, tolerance).filter(b, nowhere));
    return stitched(std::move(result), tolerance);
}

std::vector<Loop> piecesOf(const Loop& polygon, const std::vector<Segment>& segments, double tolerance) {
    const Vec3 normal = areaVector(polygon);
    const auto leftOf = [&](const Vec3& from, const Vec3& to) {
        return Plane{from, directionOf(glm::cross(normal, to - from)).value_or(Vec3(0)), tolerance};
    };
    std::vector<std::pair<Loop, std::vector<Segment>>> open{{polygon, segments}};
    for (size_t index = 0; index < polygon.size(); ++index)
        if (const Vec3& next = polygon[(index + 1) % polygon.size()]; glm::distance(polygon[index], next) > tolerance)
            open[0].second = above(open[0].second, leftOf(polygon[index], next));
    std::vector<Loop> pieces;
    while (!open.empty()) {
        auto [piece, inside] = std::move(open.back());
        open.pop_back();
        if (inside.empty()) {
            pieces.push_back(std::move(piece));
            continue;
        }
        const Plane cut = leftOf(inside[inside.size() / 2][0], inside[inside.size() / 2][1]);
        inside.erase(inside.begin() + std::ssize(inside) / 2);
        const size_t before = open.size();
        for (const Plane& side : {cut, cut.flipped()})
            if (Loop part = above(piece, side); !part.empty())
                open.emplace_back(std::move(part), above(inside, side));
        if (open.size() == before)
            open.emplace_back(std::move(piece), std::move(inside));
    }
    return pieces;
}

Vec3 middleOf(const Loop& polygon) {
    Vec3 sum(0);
    for (const Vec3& corner : polygon)
        sum += corner - polygon.front();
    return polygon.front() + sum / static_cast<double>(polygon.size());
}

} // namespace scene::csg
