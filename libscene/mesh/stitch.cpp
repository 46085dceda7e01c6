#include "libscene/mesh/stitch.h"

#include "libscene/mesh/box_hierarchy.h"

#include <algorithm>
#include <map>

namespace scene::csg {
namespace {

/// Points in their order along a direction that walls seldom follow.
class Corners {
public:
    explicit Corners(double tolerance) : tolerance_(tolerance) {}

    /// The point itself, unless there is one near it already.
    Vec3 add(const Vec3& point) {
        const double key = keyOf(point);
        for (auto at = points_.lower_bound(key - tolerance_); at != points_.end() && at->first <= key + tolerance_;
             ++at)
            if (glm::distance(at->second, point) <= tolerance_)
                return at->second;
        return points_.emplace(key, point)->second;
    }

    std::vector<Vec3> all() const {
        std::vector<Vec3> points;
        for (const auto& [key, point] : points_)
            points.push_back(point);
        return points;
    }

private:
    static double keyOf(const Vec3& point) { return glm::dot(point, Vec3(0.5377, 0.6123, 0.5741)); }

    double tolerance_;
    std::multimap<double, Vec3> points_;
};

/// Adds the points of the edge in order, without its last. `tree` has a box around each of `points`.
void appendEdge(Loop& loop, const Vec3& from, const Vec3& to, std::span<const Vec3> points, const BoxHierarchy& tree,
                double tolerance) {
    if (from == to)
        return;
    const Vec3 step = to - from;
    const double squared = glm::dot(step, step);
    const auto shareOf = [&](const Vec3& point) { return glm::dot(point - from, step); };
    const auto first = std::ssize(loop);
    loop.push_back(from);
    tree.forEachNear({glm::min(from, to), glm::max(from, to)}, [&](size_t index) {
        const Vec3& point = points[index];
        if (const Vec3 aside = glm::cross(point - from, step);
            glm::dot(aside, aside) <= tolerance * tolerance * squared && shareOf(point) > 0 && shareOf(point) < squared)
            loop.push_back(point);
    });
    std::ranges::sort(loop.begin() + first, loop.end(), {}, shareOf);
}

} // namespace

Solid stitched(Solid solid, double tolerance) {
    Corners corners(tolerance);
    for (Face& face : solid)
        for (Vec3& corner : face.corners)
            corner = corners.add(corner);
    const std::vector<Vec3> points = corners.all();
    std::vector<Box> boxes;
    for (const Vec3& point : points)
        boxes.push_back({point - tolerance, point + tolerance});
    const BoxHierarchy tree(std::move(boxes));
    for (Face& face : solid) {
        Loop loop;
        for (size_t index = 0; index < face.corners.size(); ++index)
            appendEdge(loop, face.corners[index], face.corners[(index + 1) % face.corners.size()], points, tree,
                       tolerance);
        face.corners = std::move(loop);
    }
    std::erase_if(solid, [](const Face& face) { return face.corners.size() < 3; });
    return solid;
}

} // namespace scene::csg
