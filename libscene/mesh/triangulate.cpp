#include "libscene/mesh/triangulate.h"

#include "libscene/mesh/normals.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <deque>
#include <numbers>
#include <optional>
#include <tuple>

namespace scene {
namespace {

using Triangle = std::array<Vec2, 3>;

double cross(const Vec2& a, const Vec2& b) {
    return a.x * b.y - a.y * b.x;
}

/// 1 if `point` is on the left, -1 on the right, and 0 within about `margin` of the line.
int side(const Vec2& from, const Vec2& to, const Vec2& point, double margin) {
    const double area = cross(to - from, point - from);
    const double limit = margin * (std::abs(to.x - from.x) + std::abs(to.y - from.y));
    return area > limit ? 1 : area < -limit ? -1 : 0;
}

bool isBefore(const Vec2& a, const Vec2& b) {
    return std::tie(a.x, a.y) < std::tie(b.x, b.y);
}

/// Counterclockwise, from about 0 to a full turn.
double angleBetween(const Vec2& from, const Vec2& to) {
    const double angle = std::atan2(cross(from, to), glm::dot(from, to));
    return angle < -1e-7 ? angle + 2 * std::numbers::pi : angle;
}

/// Whether a counterclockwise triangle comes within about `margin` of a rectangle.
bool touches(const Triangle& triangle, const Vec2& low, const Vec2& high, double margin) {
    const auto& [a, b, c] = triangle;
    const auto reachesLeftOf = [&](const Vec2& from, const Vec2& to) {
        return side(from, to, {to.y > from.y ? low.x : high.x, to.x > from.x ? high.y : low.y}, margin) >= 0;
    };
    return glm::all(glm::lessThanEqual(low - margin, glm::max(a, glm::max(b, c)))) &&
           glm::all(glm::lessThanEqual(glm::min(a, glm::min(b, c)), high + margin)) && reachesLeftOf(a, b) &&
           reachesLeftOf(b, c) && reachesLeftOf(c, a);
}

/// A k-d tree of rectangles. The middle node of a span has the bounds of all of it, and each half is such a span.
class Tree {
public:
    struct Node {
        uint32_t item = 0;
        Vec2 low{0};
        Vec2 high{0};
    };

    explicit Tree(std::vector<Node> nodes = {}) : nodes_(std::move(nodes)) { arrange(nodes_); }

    /// Whether `test(item)` holds for one of the items in the rectangles for which `matters(low, high)` does.
    template <class Matters, class Test>
    bool any(const Matters& matters, const Test& test) const {
        return any(nodes_, matters, test);
    }

private:
    static void arrange(std::span<Node> nodes) {
        if (nodes.empty())
            return;
        Node all = nodes.front();
        Vec2 highestLow = all.low;
        for (const Node& node : nodes) {
            all = {0, glm::min(all.low, node.low), glm::max(all.high, node.high)};
            highestLow = glm::max(highestLow, node.low);
        }
        const int axis = highestLow.x - all.low.x > highestLow.y - all.low.y ? 0 : 1;
        const size_t middle = nodes.size() / 2;
        std::ranges::nth_element(nodes, nodes.begin() + std::ssize(nodes) / 2, {},
                                 [&](const Node& node) { return node.low[axis]; });
        nodes[middle] = {nodes[middle].item, all.low, all.high};
        arrange(nodes.first(middle));
        arrange(nodes.subspan(middle + 1));
    }

    template <class Matters, class Test>
    static bool any(std::span<const Node> nodes, const Matters& matters, const Test& test) {
        const size_t middle = nodes.size() / 2;
        return !nodes.empty() && matters(nodes[middle].low, nodes[middle].high) &&
               (test(nodes[middle].item) || any(nodes.subspan(middle + 1), matters, test) ||
                any(nodes.first(middle), matters, test));
    }

    std::vector<Node> nodes_;
};

/// Joins the holes to the outer loop by bridges, and cuts ears off the one ring that results. The inside is on the
/// left of every edge.
class EarCutter {
public:
    /// Points nearer than `noise` to a line are on it.
    EarCutter(std::span<const Vec2> points, double noise, std::vector<uint32_t>& triangles)
        : points_(points), noise_(noise), looksLeft_(looksForCorner * std::ssize(points)), triangles_(triangles) {}

    /// The first is the outer one.
    void addLoop(uint32_t begin, uint32_t end) {
        double area = 0;
        for (uint32_t next = begin + 2; next < end; ++next)
            area += cross(points_[next - 1] - points_[begin], points_[next] - points_[begin]);
        const bool isHole = !ring_.empty();
        if (isHole && area == 0)
            return;
        const auto first = static_cast<uint32_t>(ring_.size());
        const uint32_t count = end - begin;
        for (uint32_t step = 0; step < count; ++step) {
            const uint32_t index = isHole && area > 0 ? end - 1 - step : begin + step;
            ring_.push_back({points_[index], index, first + (step + count - 1) % count, first + (step + 1) % count});
        }
        const std::vector<uint32_t> loop = ringFrom(cutEars(first, [](uint32_t /*tip*/) { return false; }));
        loops_.push_back(*std::ranges::min_element(loop, isBefore, [&](uint32_t corner) { return at(corner); }));
        for (const uint32_t corner : loop)
            ring_[corner].loop = loops_.back();
    }

    /// A first pass leaves no triangle thinner than `sliver`.
    void cut(double sliver) {
        if (loops_.size() > 1)
            bridgeHoles();
        uint32_t start = loops_.front();
        // Further passes find what opened up where the ring touches itself.
        for (const double margin : {sliver, noise_, noise_, noise_}) {
            indexCorners(start);
            start = cutEars(start, [&](uint32_t tip) { return isConvex(tip, margin) && isEmpty(tip, margin); });
        }
        // Only a ring that crosses itself has more than three corners left.
        const std::vector<uint32_t> fan = ringFrom(cutEars(start, [&](uint32_t tip) { return isConvex(tip, 0); }));
        for (size_t next = 2; next < fan.size(); ++next)
            emit(fan[0], fan[next - 1], fan[next]);
    }

private:
    /// The tree is no help where many corners coincide. This keeps the time in step with their number.
    static constexpr int64_t looksForCorner = 2000;

    struct Corner {
        Vec2 point;
        /// In the caller's corners.
        uint32_t index = 0;
        uint32_t before = 0;
        uint32_t after = 0;
        /// The leftmost corner of its loop.
        uint32_t loop = 0;
        /// Only its latest place in the queue counts, which keeps the triangles small.
        uint32_t turn = 0;
        bool isCut = false;
        /// Thousands of such copies may coincide, and the two beside them stand for the convex ones.
        bool isBetweenBridges = false;
    };

    const Vec2& at(uint32_t corner) const { return ring_[corner].point; }
    Triangle earAt(uint32_t tip) const { return {at(ring_[tip].before), at(tip), at(ring_[tip].after)}; }
    bool coincide(const Vec2& a, const Vec2& b) const { return std::abs(a.x - b.x) + std::abs(a.y - b.y) <= noise_; }
    bool mayLook() { return --looksLeft_ > 0; }

    void link(uint32_t from, uint32_t to) {
        ring_[from].after = to;
        ring_[to].before = from;
    }

    void emit(uint32_t a, uint32_t b, uint32_t c) {
        triangles_.insert(triangles_.end(), {ring_[a].index, ring_[b].index, ring_[c].index});
    }

    std::vector<uint32_t> ringFrom(uint32_t start) const {
        std::vector<uint32_t> corners{start};
        while (ring_[corners.back()].after != start)
            corners.push_back(ring_[corners.back()].after);
        return corners;
    }

    bool isConvex(uint32_t tip, double margin) const {
        const auto [a, b, c] = earAt(tip);
        return side(c, a, b, margin) > 0;
    }

    /// Whether the ring stands still or turns back here.
    bool isSpike(uint32_t tip) const {
        const auto [a, b, c] = earAt(tip);
        return coincide(a, b) || coincide(b, c) ||
               (glm::dot(a - b, c - b) > 0 && (side(a, b, c, noise_) == 0 || side(b, c, a, noise_) == 0));
    }

    /// A corner on an ear's two edges, as at a bridge or where loops touch, spoils it only by where its own edges go.
    bool spoils(uint32_t corner, const Triangle& ear, double margin) const {
        const auto sidesOf = [&](const Vec2& point) {
            return glm::ivec3(side(ear[0], ear[1], point, noise_), side(ear[1], ear[2], point, noise_),
                              side(ear[2], ear[0], point, noise_));
        };
        if (ring_[corner].isCut || !touches(ear, at(corner), at(corner), margin))
            return false;
        const glm::ivec3 here = sidesOf(at(corner));
        if (here.x != 0 && here.y != 0)
            return true;
        const glm::ivec3 before = sidesOf(at(ring_[corner].before));
        const glm::ivec3 after = sidesOf(at(ring_[corner].after));
        const auto enters = [&](const glm::ivec3& end) { return glm::max(here, end) == glm::ivec3(1); };
        // Where the ring runs back along both edges, the ear may be outside a passage without width.
        const bool runsBack =
            here.x == 0 && here.y == 0 && after.x == 0 && after.y > 0 && before.y == 0 && before.x > 0;
        return enters(before) || enters(after) || runsBack;
    }

    void indexCorners(uint32_t start) {
        const std::vector<uint32_t> corners = ringFrom(start);
        std::vector<Tree::Node> nodes;
        for (const uint32_t corner : corners)
            if (!ring_[corner].isBetweenBridges || !isConvex(corner, 0))
                nodes.push_back({corner, at(corner), at(corner)});
        tree_ = Tree(std::move(nodes));
        halfway_ = triangles_.size() + 3 * (corners.size() / 2 + 16);
    }

    bool isEmpty(uint32_t tip, double margin) {
        if (triangles_.size() > halfway_)
            indexCorners(tip);
        const Triangle ear = earAt(tip);
        const auto matters = [&](const Vec2& low, const Vec2& high) {
            return mayLook() && touches(ear, low, high, margin);
        };
        return !tree_.any(matters, [&](uint32_t corner) { return spoils(corner, ear, margin); }) && looksLeft_ > 0;
    }

    /// Cuts spikes and ears until three corners are left, and returns a corner that is. A cut changes only whether its
    /// two neighbours are ears.
    template <class IsEar>
    uint32_t cutEars(uint32_t start, const IsEar& isEar) {
        std::deque<std::pair<uint32_t, uint32_t>> queue;
        const auto enqueue = [&](uint32_t corner) {
            queue.emplace(isSpike(corner) ? queue.begin() : queue.end(), corner, ++ring_[corner].turn);
        };
        std::ranges::for_each(ringFrom(start), enqueue);
        for (size_t count = queue.size(); count > 3 && !queue.empty();) {
            const auto [tip, turn] = queue.front();
            queue.pop_front();
            Corner& corner = ring_[tip];
            if (turn != corner.turn || !(isSpike(tip) || isEar(tip)))
                continue;
            emit(corner.before, tip, corner.after);
            corner.isCut = true;
            --count;
            link(corner.before, corner.after);
            enqueue(corner.before);
            enqueue(start = corner.after);
        }
        return start;
    }

    /// How far `point` lies round from the edge that leaves a corner.
    double angleAt(uint32_t corner, const Vec2& point) const {
        return angleBetween(at(ring_[corner].after) - at(corner), point - at(corner));
    }

    bool faces(uint32_t corner, const Vec2& point) const {
        return angleAt(corner, point) <= angleAt(corner, at(ring_[corner].before)) + 1e-7;
    }

    /// Bridges lead to earlier loops only, so that all of them end at the outer one.
    bool isEarlier(uint32_t loop, uint32_t other) const {
        const auto rank = [&](uint32_t which) {
            return std::tuple(which != loops_.front(), at(which).x, at(which).y, which);
        };
        return rank(loop) < rank(other);
    }

    /// Calls `visit` for at least the corners whose edge touches `area`, which may shrink meanwhile.
    template <class Visit>
    void visitEdges(const Triangle& area, const Visit& visit) {
        tree_.any([&](const Vec2& low, const Vec2& high) { return mayLook() && touches(area, low, high, noise_); },
                  [&](uint32_t corner) { return visit(corner), false; });
    }

    /// A corner of an earlier loop that a hole's leftmost corner touches or sees. It looks left to the nearest edge,
    /// and turns towards that edge's left end until it meets a corner. Such bridges cannot cross.
    std::optional<uint32_t> bridgeFrom(uint32_t hole) {
        const Vec2 eye = at(hole);
        std::optional<uint32_t> touched;
        std::optional<uint32_t> wall;
        Triangle view{eye, eye, Vec2(std::min(eye.x, at(loops_.front()).x) - noise_, eye.y)};
        visitEdges(view, [&](uint32_t corner) {
            const Vec2& from = at(corner);
            const Vec2& to = at(ring_[corner].after);
            if (coincide(from, eye) && isEarlier(ring_[corner].loop, touched ? ring_[*touched].loop : hole) &&
                faces(corner, at(ring_[hole].after)))
                touched = corner;
            if (coincide(from, eye) || coincide(to, eye) || ring_[corner].loop == hole)
                return;
            const int eyeSide = side(from, to, eye, noise_);
            const bool isFront = from.y >= eye.y && eye.y >= to.y && from.y > to.y && eyeSide >= 0;
            const bool isBack = from.y + noise_ < eye.y && eye.y < to.y - noise_ && eyeSide < 0;
            if (!isFront && !isBack)
                return;
            const double x = from.x + (to.x - from.x) * (eye.y - from.y) / (to.y - from.y) - (isBack ? noise_ : 0);
            if (!wall || x > view[2].x) {
                wall = corner;
                view[2].x = std::min(x, eye.x);
            }
        });
        if (touched || !wall || at(*wall).y < at(ring_[*wall].after).y)
            return touched;
        const Vec2 hit = view[2];
        const bool turnsUp = isBefore(at(*wall), at(ring_[*wall].after));
        uint32_t best = turnsUp ? *wall : ring_[*wall].after;
        view = turnsUp ? Triangle{eye, at(best), hit} : Triangle{eye, hit, at(best)};
        visitEdges(view, [&](uint32_t corner) {
            const Vec2& point = at(corner);
            if (!touches(view, point, point, noise_) || coincide(point, eye) || !isEarlier(ring_[corner].loop, hole) ||
                !faces(corner, eye))
                return;
            const int sooner = side(eye, at(best), point, noise_) * (turnsUp ? 1 : -1);
            const bool isNearer = glm::distance(eye, point) < glm::distance(eye, at(best));
            // Where loops touch, all bridges meet at the earliest, so that their order round the point is known.
            if (coincide(point, at(best)) ? isEarlier(ring_[corner].loop, ring_[best].loop) || !faces(best, eye)
                                          : sooner > 0 || (sooner == 0 && isNearer))
                best = corner;
        });
        return best;
    }

    void bridgeHoles() {
        std::vector<Tree::Node> edges;
        for (const uint32_t loop : loops_)
            for (const uint32_t corner : ringFrom(loop)) {
                const Vec2& to = at(ring_[corner].after);
                edges.push_back({corner, glm::min(at(corner), to), glm::max(at(corner), to)});
            }
        tree_ = Tree(std::move(edges));

        // Each end of a bridge: its corner, its angle there, and its number. The other end's differs in the last bit.
        std::vector<std::tuple<uint32_t, double, size_t>> ends;
        const auto addEnd = [&](uint32_t corner, uint32_t other) {
            const auto [before, point, after] = earAt(other);
            const Vec2 towards = coincide(at(corner), point) ? (before + after) / 2.0 : point;
            ends.emplace_back(corner, -angleAt(corner, towards), ends.size());
        };
        for (const uint32_t hole : std::span(loops_).subspan(1))
            if (const std::optional<uint32_t> other = bridgeFrom(hole)) {
                addEnd(hole, *other);
                addEnd(*other, hole);
            }
        std::ranges::sort(ends);

        // The ring leaves a corner over each bridge in turn, and comes back to a copy of it.
        const auto firstCopy = static_cast<uint32_t>(ring_.size());
        ring_.resize(firstCopy + ends.size());
        std::vector<uint32_t> leaves(ends.size());
        std::vector<uint32_t> latest(firstCopy);
        for (const auto& [corner, angle, end] : ends) {
            const auto copy = static_cast<uint32_t>(firstCopy + end);
            leaves[end] = latest[corner] > 0 ? latest[corner] : corner;
            latest[corner] = copy;
            ring_[copy] = ring_[leaves[end]];
            link(copy, ring_[copy].after);
            ring_[leaves[end]].isBetweenBridges = leaves[end] != corner;
        }
        for (size_t end = 0; end < ends.size(); ++end)
            link(leaves[end], static_cast<uint32_t>(firstCopy + (end ^ 1U)));
    }

    std::span<const Vec2> points_;
    double noise_;
    int64_t looksLeft_;
    std::vector<uint32_t>& triangles_;
    std::vector<Corner> ring_;
    /// The leftmost corner of each.
    std::vector<uint32_t> loops_;
    Tree tree_;
    /// The size of `triangles_` at which half of the tree's corners are cut, and it is made again.
    size_t halfway_ = 0;
};

/// Whether it clearly turns the same way at every corner, so that a fan covers it.
bool isConvex(std::span<const Vec3> corners, const Vec3& normal) {
    for (size_t first = 0; first < corners.size(); ++first) {
        const auto towards = [&](size_t steps) { return corners[(first + steps) % corners.size()] - corners[first]; };
        if (!(glm::dot(glm::cross(towards(1), towards(2)), normal) > 1e-5 * glm::dot(towards(2), towards(2))))
            return false;
    }
    return true;
}

/// Whether the halves on either side of the diagonal from `first` have an area and face the same way. This needs no
/// plane, so it also suits a quad that is bent.
bool splitsWell(std::span<const Vec3> quad, size_t first) {
    const auto towards = [&](size_t steps) { return quad[(first + steps) % 4] - quad[first]; };
    const Vec3 one = glm::cross(towards(1), towards(2));
    const Vec3 other = glm::cross(towards(2), towards(3));
    return glm::dot(one, other) > 1e-6 * (glm::dot(one, one) + glm::dot(other, other));
}

void addFan(size_t count, size_t first, std::vector<uint32_t>& triangles) {
    for (size_t next = first + 2; next < first + count; ++next)
        for (const size_t corner : {first, next - 1, next})
            triangles.push_back(static_cast<uint32_t>(corner < count ? corner : corner - count));
}

/// As seen along `normal`, and then along the nearest axis, which spares rounding for most polygons.
std::vector<Vec2> flattened(std::span<const Vec3> corners, const Vec3& normal) {
    const Vec3 size = glm::abs(normal);
    const int depth = size.x > std::max(size.y, size.z) ? 0 : size.y > size.z ? 1 : 2;
    const int right = (depth + (normal[depth] > 0 ? 1 : 2)) % 3;
    std::vector<Vec2> points;
    points.reserve(corners.size());
    for (const Vec3& corner : corners) {
        const Vec3 near = corner - corners[0];
        const Vec3 flat = near - normal * glm::dot(near, normal);
        points.emplace_back(flat[right], flat[3 - depth - right]);
    }
    return points;
}

} // namespace

void triangulate(std::span<const Vec3> corners, std::span<const uint32_t> holeStarts,
                 std::vector<uint32_t>& triangles) {
    const auto endOf = [&](size_t loop) {
        return static_cast<uint32_t>(std::min(loop < holeStarts.size() ? holeStarts[loop] : SIZE_MAX, corners.size()));
    };
    const std::span outer = corners.first(endOf(0));
    if (holeStarts.empty() && outer.size() == 4)
        return addFan(4, !splitsWell(outer, 0) && splitsWell(outer, 1) ? 1 : 0, triangles);
    if (holeStarts.empty() && outer.size() == 3)
        return addFan(3, 0, triangles);
    const std::optional<Vec3> normal = directionOf(areaVector(outer));
    if (!normal || (holeStarts.empty() && isConvex(outer, *normal)))
        return addFan(outer.size(), 0, triangles);

    double extent = 0;
    for (const Vec3& corner : corners) {
        extent = std::max(extent, glm::distance(corner, corners[0]));
        if (!std::isfinite(extent + corner.x + corner.y + corner.z))
            return addFan(outer.size(), 0, triangles);
    }
    const double noise = 1e-15 * glm::length(corners[0]) + 1e-13 * extent;
    const std::vector<Vec2> points = flattened(corners, *normal);
    EarCutter cutter(points, noise, triangles);
    cutter.addLoop(0, endOf(0));
    for (size_t hole = 0; hole < holeStarts.size(); ++hole)
        cutter.addLoop(endOf(hole), endOf(hole + 1));
    // Points on one line that were stored as floats miss it by this much.
    cutter.cut(noise + 1e-6 * extent);
}

} // namespace scene
