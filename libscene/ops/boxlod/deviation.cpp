#include "libscene/ops/boxlod/deviation.h"

#include "libscene/mesh/box_tree.h"
#include "libscene/mesh/triangle.h"

#include <algorithm>
#include <cmath>

namespace scene::boxlod {
namespace {

double distanceTo(const Triangle& corners, const Vec3& point) {
    const Vec3 normal = areaNormal(corners);
    bool above = true;
    double toEdges = infinity;
    for (size_t corner = 0; corner < 3; ++corner) {
        const Vec3 edge = corners[(corner + 1) % 3] - corners[corner];
        const Vec3 offset = point - corners[corner];
        const double along = std::fmin(std::fmax(glm::dot(offset, edge) / glm::dot(edge, edge), 0), 1);
        toEdges = std::min(toEdges, glm::distance(offset, edge * along));
        above = above && glm::dot(glm::cross(edge, offset), normal) > 0;
    }
    return above ? std::abs(glm::dot(point - corners[0], normal)) / glm::length(normal) : toEdges;
}

double farthest(std::span<const Vec3f> positions, std::span<const uint32_t> from, std::span<const uint32_t> to,
                double bound) {
    const BoxTree tree(to.size() / 3, [&](size_t index) { return boxAround(triangleAt(positions, to, index)); }, 4);
    size_t last = 0;
    const auto distance = [&](const Vec3& point, double enough) {
        const auto toTriangle = [&](size_t index) { return distanceTo(triangleAt(positions, to, index), point); };
        // Points come one beside the other, so the last answer usually ends the search at once.
        BoxTree::Nearest nearest{last, toTriangle(last)};
        if (nearest.distance > enough)
            tree.findNearest(point, enough, toTriangle, nearest);
        last = nearest.item;
        return nearest.distance;
    };
    for (size_t index = 0; index < from.size() / 3; ++index) {
        const auto [a, b, c] = triangleAt(positions, from, index);
        const Vec3 center = (a + b + c) / 3.0;
        // A small triangle whose centre is well within the bound needs no closer look.
        const double radius = std::max({glm::distance(a, center), glm::distance(b, center), glm::distance(c, center)});
        if (radius < bound && distance(center, bound - radius) + radius <= bound)
            continue;
        for (const Vec3& point : {center, a, b, c, (a + b) / 2.0, (b + c) / 2.0, (c + a) / 2.0})
            bound = std::max(bound, distance(point, bound));
    }
    return bound;
}

} // namespace

double deviation(std::span<const Vec3f> positions, std::span<const uint32_t> one, std::span<const uint32_t> other,
                 double atLeast) {
    return farthest(positions, other, one, farthest(positions, one, other, atLeast));
}

} // namespace scene::boxlod
