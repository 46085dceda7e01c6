#include "formats/common/polygon.h"

#include "formats/common/normals.h"

#include <algorithm>
#include <array>
#include <deque>
#include <numeric>

namespace scene {
namespace {

using Triangle = std::array<Vec2, 3>;

/// Positive if `point` is on the left.
double side(const Vec2& from, const Vec2& to, const Vec2& point) {
    return (to.x - from.x) * (point.y - from.y) - (to.y - from.y) * (point.x - from.x);
}

/// Whether a counterclockwise triangle touches a rectangle.
bool touches(const Triangle& triangle, const Vec2& low, const Vec2& high) {
    const auto& [a, b, c] = triangle;
    const auto reachesLeftOf = [&](const Vec2& from, const Vec2& to) {
        return side(from, to, {to.y > from.y ? low.x : high.x, to.x > from.x ? high.y : low.y}) >= 0;
    };
    return glm::all(glm::lessThanEqual(low, glm::max(a, glm::max(b, c)))) &&
           glm::all(glm::lessThanEqual(glm::min(a, glm::min(b, c)), high)) && reachesLeftOf(a, b) &&
           reachesLeftOf(b, c) && reachesLeftOf(c, a);
}

/// Cuts triangles off a counterclockwise polygon. A k-d tree of its corners spares a look at all of them for each.
class EarCutter {
public:
    explicit EarCutter(std::span<const Vec2> points) : looksLeft_(looksForCorner * std::ssize(points)) {
        const auto count = static_cast<uint32_t>(points.size());
        for (uint32_t index = 0; index < count; ++index) {
            ring_.push_back({points[index], (index + count - 1) % count, (index + 1) % count});
            tree_.push_back({index});
        }
        arrange(tree_);
    }

    /// Appends the ears to `triangles`, and returns the corners that are left.
    std::vector<uint32_t> cut(std::vector<uint32_t>& triangles) {
        std::vector<uint32_t> left(ring_.size());
        std::iota(left.begin(), left.end(), 0);
        // One round is enough, unless the polygon touches or crosses itself.
        for (int round = 0; round < 8 && left.size() > 3; ++round) {
            cutRound(left, triangles);
            std::erase_if(left, [&](uint32_t corner) { return ring_[corner].isCut; });
        }
        return left;
    }

private:
    /// The tree is no help where many corners coincide. This keeps the time in step with their number.
    static constexpr int64_t looksForCorner = 2000;

    struct Corner {
        Vec2 point;
        uint32_t before = 0;
        uint32_t after = 0;
        /// How often it is in the queue. Only its last turn counts, which keeps the triangles small.
        uint32_t turns = 0;
        bool isCut = false;
    };

    /// The middle node of a span has the bounds of all of it, and each half is such a span.
    struct Node {
        uint32_t corner = 0;
        Vec2 low{0};
        Vec2 high{0};
    };

    void arrange(std::span<Node> nodes) {
        if (nodes.empty())
            return;
        Vec2 low(infinity);
        Vec2 high(-infinity);
        for (const Node& node : nodes) {
            low = glm::min(low, ring_[node.corner].point);
            high = glm::max(high, ring_[node.corner].point);
        }
        const int axis = high.x - low.x > high.y - low.y ? 0 : 1;
        const size_t middle = nodes.size() / 2;
        std::ranges::nth_element(nodes, nodes.begin() + std::ssize(nodes) / 2, {},
                                 [&](const Node& node) { return ring_[node.corner].point[axis]; });
        nodes[middle] = {nodes[middle].corner, low, high};
        arrange(nodes.first(middle));
        arrange(nodes.subspan(middle + 1));
    }

    /// Corners that coincide with its own, as at the bridge to a hole, do not count.
    bool holdsCorner(const Triangle& triangle, std::span<const Node> nodes) {
        --looksLeft_;
        const size_t middle = nodes.size() / 2;
        if (nodes.empty() || !touches(triangle, nodes[middle].low, nodes[middle].high))
            return false;
        const Corner& corner = ring_[nodes[middle].corner];
        return (!corner.isCut && std::ranges::count(triangle, corner.point) == 0 &&
                touches(triangle, corner.point, corner.point)) ||
               holdsCorner(triangle, nodes.first(middle)) || holdsCorner(triangle, nodes.subspan(middle + 1));
    }

    /// A cut changes only whether its two neighbours are ears.
    void cutRound(std::span<const uint32_t> corners, std::vector<uint32_t>& triangles) {
        std::deque<uint32_t> queue(corners.begin(), corners.end());
        for (const uint32_t corner : corners)
            ring_[corner].turns = 1;
        for (size_t count = corners.size(); count > 3 && !queue.empty() && looksLeft_ > 0; queue.pop_front()) {
            Corner& tip = ring_[queue.front()];
            const Triangle ear{ring_[tip.before].point, tip.point, ring_[tip.after].point};
            if (--tip.turns > 0 || !(side(ear[0], ear[1], ear[2]) > 0) || holdsCorner(ear, tree_))
                continue;
            triangles.insert(triangles.end(), {tip.before, queue.front(), tip.after});
            tip.isCut = true;
            --count;
            ring_[tip.before].after = tip.after;
            ring_[tip.after].before = tip.before;
            for (const uint32_t neighbour : {tip.before, tip.after}) {
                queue.push_back(neighbour);
                ++ring_[neighbour].turns;
            }
        }
    }

    std::vector<Corner> ring_;
    std::vector<Node> tree_;
    int64_t looksLeft_;
};

/// Whether it turns the same way at every corner, so that a fan covers it.
bool isConvex(std::span<const Vec3> corners, const Vec3& normal) {
    for (size_t first = 0; first < corners.size(); ++first) {
        const auto towards = [&](size_t steps) { return corners[(first + steps) % corners.size()] - corners[first]; };
        if (!(glm::dot(glm::cross(towards(1), towards(2)), normal) > 0))
            return false;
    }
    return true;
}

/// As seen from where `normal` points.
std::vector<Vec2> flattened(std::span<const Vec3> corners, const Vec3& normal) {
    const Vec3 right = glm::normalize(glm::cross(std::abs(normal.y) < 0.9 ? Vec3(0, 1, 0) : Vec3(1, 0, 0), normal));
    const Vec3 up = glm::cross(normal, right);
    std::vector<Vec2> points;
    for (const Vec3& corner : corners)
        points.emplace_back(glm::dot(corner - corners[0], right), glm::dot(corner - corners[0], up));
    return points;
}

} // namespace

std::vector<uint32_t> triangulate(std::span<const Vec3> corners) {
    Vec3 across(0);
    for (size_t next = 2; next < corners.size(); ++next)
        across += glm::cross(corners[next - 1] - corners[0], corners[next] - corners[0]);
    std::vector<uint32_t> fan(corners.size());
    std::iota(fan.begin(), fan.end(), 0);

    std::vector<uint32_t> triangles;
    if (const std::optional<Vec3> normal = isConvex(corners, across) ? std::nullopt : directionOf(across))
        fan = EarCutter(flattened(corners, *normal)).cut(triangles);
    for (size_t next = 2; next < fan.size(); ++next)
        triangles.insert(triangles.end(), {fan[0], fan[next - 1], fan[next]});
    return triangles;
}

} // namespace scene
