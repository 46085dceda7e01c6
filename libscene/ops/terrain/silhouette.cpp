#include "libscene/ops/terrain/silhouette.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

// A sweep from bottom to top over the edges that do not cancel. Between two heights at which edges start, end or cross,
// the covered spans are trapezoids. Those heights are whole rows, which bounds the work for any input.
namespace scene {
namespace {

struct Edge {
    Vec2 low{0};
    Vec2 high{0};
    /// How many more triangles cover its right side than its left.
    int winding = 0;

    auto ends() const { return std::tie(low.y, low.x, high.y, high.x); }
    double xAt(double y) const { return low.x + (high.x - low.x) * ((y - low.y) / (high.y - low.y)); }
};

/// Lowest first. An edge with a triangle on either side is no part of any outline.
std::vector<Edge> outlineEdges(const std::vector<std::array<Vec2, 3>>& triangles) {
    std::vector<Edge> edges;
    edges.reserve(3 * triangles.size());
    for (const auto& corners : triangles) {
        const double area = cross(corners[1] - corners[0], corners[2] - corners[0]);
        const int turn = area > 0 ? 1 : -1;
        for (size_t corner = 0; corner < 3 && area != 0; ++corner) {
            const Vec2& from = corners[corner];
            const Vec2& to = corners[(corner + 1) % 3];
            if (from.y != to.y)
                edges.push_back(from.y < to.y ? Edge{from, to, -turn} : Edge{to, from, turn});
        }
    }
    std::sort(edges.begin(), edges.end(), [](const Edge& a, const Edge& b) { return a.ends() < b.ends(); });
    std::vector<Edge> merged;
    for (const Edge& edge : edges) {
        if (!merged.empty() && merged.back().ends() == edge.ends())
            merged.back().winding += edge.winding;
        else
            merged.push_back(edge);
    }
    std::erase_if(merged, [](const Edge& edge) { return edge.winding == 0; });
    return merged;
}

class Sweep {
public:
    /// The edges' heights are whole numbers.
    explicit Sweep(const std::vector<Edge>& edges) {
        auto next = edges.begin();
        for (double row = 0; next != edges.end() || !active_.empty();) {
            std::erase_if(active_, [&](const Edge* edge) { return edge->high.y <= row; });
            for (; next != edges.end() && next->low.y <= row; ++next)
                active_.push_back(&*next);
            sortActive(row + 0.5);
            updateSpans(row);
            row = std::min(nextChange(row), next == edges.end() ? infinity : next->low.y);
        }
    }

    std::vector<Polygon> trapezoids;

private:
    using Span = std::pair<const Edge*, const Edge*>;

    void sortActive(double y) {
        std::vector<std::tuple<double, int, const Edge*>> keyed;
        keyed.reserve(active_.size());
        for (const Edge* edge : active_)
            keyed.emplace_back(edge->xAt(y), -edge->winding, edge);
        std::sort(keyed.begin(), keyed.end());
        std::transform(keyed.begin(), keyed.end(), active_.begin(), [](const auto& key) { return std::get<2>(key); });
    }

    /// The next row at which an active edge ends or crosses its neighbour.
    double nextChange(double row) const {
        double change = infinity;
        for (const Edge* edge : active_)
            change = std::min(change, edge->high.y);
        const double end = change;
        const double middle = row + 0.5;
        for (size_t index = 1; index < active_.size(); ++index) {
            const auto gapAt = [&](double y) { return active_[index]->xAt(y) - active_[index - 1]->xAt(y); };
            // Edges on one line seem to cross anywhere, by their rounding.
            if (const double last = gapAt(end); last < -1e-10)
                change = std::min(change, std::floor(middle + (end - middle) * gapAt(middle) / (gapAt(middle) - last)));
        }
        return std::max(change, row + 1);
    }

    /// A span goes on for as long as the same two edges bound it.
    void updateSpans(double row) {
        std::map<Span, double> current;
        int cover = 0;
        const Edge* left = nullptr;
        for (const Edge* edge : active_) {
            left = cover == 0 ? edge : left;
            cover += edge->winding;
            if (cover == 0) {
                const auto open = startOfSpan_.extract({left, edge});
                current.emplace(Span(left, edge), open ? open.mapped() : row);
            }
        }
        for (const auto& [span, start] : startOfSpan_)
            addTrapezoid(*span.first, *span.second, start, row);
        startOfSpan_ = std::move(current);
    }

    void addTrapezoid(const Edge& left, const Edge& right, double bottom, double top) {
        Polygon corners{{left.xAt(bottom), bottom}};
        if (right.xAt(bottom) > left.xAt(bottom))
            corners.emplace_back(right.xAt(bottom), bottom);
        corners.emplace_back(right.xAt(top), top);
        if (right.xAt(top) > left.xAt(top))
            corners.emplace_back(left.xAt(top), top);
        if (areaOf(corners) > 0)
            trapezoids.push_back(std::move(corners));
    }

    std::vector<const Edge*> active_;
    std::map<Span, double> startOfSpan_;
};

} // namespace

std::vector<Polygon> silhouetteOf(const std::vector<std::array<Vec2, 3>>& triangles) {
    std::vector<Edge> edges = outlineEdges(triangles);
    if (edges.empty())
        return {};
    const double bottom = edges.front().low.y;
    double top = bottom;
    for (const Edge& edge : edges)
        top = std::max(top, edge.high.y);
    // Edges can cross as often as the square of their number, so the more there are, the fewer rows they get.
    const auto count = static_cast<double>(edges.size());
    const double rowHeight = (top - bottom) / std::max(2048.0, std::floor(0x1p32 / (count * count)));
    for (Edge& edge : edges)
        for (Vec2* end : {&edge.low, &edge.high})
            end->y = std::round((end->y - bottom) / rowHeight);
    std::erase_if(edges, [](const Edge& edge) { return edge.low.y == edge.high.y; });

    std::vector<Polygon> pieces = Sweep(edges).trapezoids;
    for (Polygon& piece : pieces)
        for (Vec2& corner : piece)
            corner.y = bottom + corner.y * rowHeight;
    return pieces;
}

} // namespace scene
