#include "libscene/ops/terrain/polygon.h"

#include <algorithm>
#include <numeric>

namespace scene {
namespace {

LinearFunction insideOf(const Polygon& polygon, size_t edge) {
    return leftOf(polygon[edge], polygon[(edge + 1) % polygon.size()]);
}

/// Corners that only rounding tells apart would make an edge that points anywhere.
bool coincide(const Vec2& a, const Vec2& b) {
    constexpr double resolution = 1e-9;
    return glm::dot(a - b, a - b) < resolution * resolution;
}

} // namespace

double areaOf(const Polygon& polygon) {
    double twice = 0;
    for (size_t corner = 2; corner < polygon.size(); ++corner)
        twice += cross(polygon[corner - 1] - polygon[0], polygon[corner] - polygon[0]);
    return twice / 2;
}

Vec2 middleOf(const Polygon& polygon) {
    return std::accumulate(polygon.begin(), polygon.end(), Vec2(0)) / static_cast<double>(polygon.size());
}

bool isSliver(const Polygon& polygon, double width) {
    double length = 0;
    for (const Vec2& corner : polygon)
        length = std::max(length, glm::distance(corner, polygon[0]));
    return areaOf(polygon) <= width * length;
}

Polygon clip(const Polygon& polygon, const LinearFunction& keep) {
    Polygon result;
    result.reserve(polygon.size() + 1);
    const auto add = [&](const Vec2& corner) {
        if (result.empty() || !(coincide(corner, result.back()) || coincide(corner, result.front())))
            result.push_back(corner);
    };
    for (size_t corner = 0; corner < polygon.size(); ++corner) {
        const Vec2& from = polygon[corner];
        const Vec2& to = polygon[(corner + 1) % polygon.size()];
        const double atFrom = keep(from);
        const double atTo = keep(to);
        if (atFrom >= 0)
            add(from);
        if (atFrom * atTo < 0)
            add(from + (to - from) * (atFrom / (atFrom - atTo)));
    }
    return result;
}

Polygon intersect(Polygon polygon, const Polygon& other) {
    for (size_t edge = 0; edge < other.size() && !polygon.empty(); ++edge)
        polygon = clip(polygon, insideOf(other, edge));
    return polygon;
}

std::vector<Polygon> subtract(Polygon polygon, const Polygon& hole) {
    std::vector<Polygon> pieces;
    for (size_t edge = 0; edge < hole.size(); ++edge) {
        pieces.push_back(clip(polygon, -insideOf(hole, edge)));
        polygon = clip(polygon, insideOf(hole, edge));
    }
    return pieces;
}

} // namespace scene
