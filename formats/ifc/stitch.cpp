#include "formats/ifc/stitch.h"

#include <algorithm>
#include <map>

namespace scene::ifc {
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

    /// Adds the points of the edge in order, without its last.
    void appendEdge(Loop& loop, const Vec3& from, const Vec3& to) const {
        if (from == to)
            return;
        const Vec3 step = to - from;
        const double squared = glm::dot(step, step);
        const auto shareOf = [&](const Vec3& point) { return glm::dot(point - from, step); };
        const auto first = std::ssize(loop);
        loop.push_back(from);
        const auto end = points_.upper_bound(std::max(keyOf(from), keyOf(to)) + tolerance_);
        for (auto at = points_.lower_bound(std::min(keyOf(from), keyOf(to)) - tolerance_); at != end; ++at)
            if (const Vec3 aside = glm::cross(at->second - from, step);
                glm::dot(aside, aside) <= tolerance_ * tolerance_ * squared && shareOf(at->second) > 0 &&
                shareOf(at->second) < squared)
                loop.push_back(at->second);
        std::ranges::sort(loop.begin() + first, loop.end(), {}, shareOf);
    }

private:
    static double keyOf(const Vec3& point) { return glm::dot(point, Vec3(0.5377, 0.6123, 0.5741)); }

    double tolerance_;
    std::multimap<double, Vec3> points_;
};

} // namespace

Solid stitched(Solid solid, double tolerance) {
    Corners corners(tolerance);
    for (Face& face : solid)
        for (Vec3& corner : face.corners)
            corner = corners.add(corner);
    for (Face& face : solid) {
        Loop loop;
        for (size_t index = 0; index < face.corners.size(); ++index)
            corners.appendEdge(loop, face.corners[index], face.corners[(index + 1) % face.corners.size()]);
        face.corners = std::move(loop);
    }
    std::erase_if(solid, [](const Face& face) { return face.corners.size() < 3; });
    return solid;
}

} // namespace scene::ifc
