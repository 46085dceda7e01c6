#include "libscene/ops/boxlod/deviation.h"

#include "libscene/ray/ray.h"

#include <meshoptimizer.h>

#include <algorithm>
#include <bit>
#include <vector>

namespace scene::boxlod {
namespace {

Triangle triangleAt(std::span<const Vec3f> positions, std::span<const uint32_t> indices, size_t index) {
    return {positions[indices[3 * index]], positions[indices[3 * index + 1]], positions[indices[3 * index + 2]]};
}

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

double distanceTo(const Box& box, const Vec3& point) {
    return box.empty() ? infinity : glm::distance(point, glm::clamp(point, box.min, box.max));
}

/// Triangles in the order of a space-filling curve, under a binary heap of boxes.
class TriangleTree {
public:
    TriangleTree(std::span<const Vec3f> positions, std::span<const uint32_t> indices)
        : positions_(positions), indices_(indices.size()), firstLeaf_(std::bit_ceil(indices.size() / 3 / perLeaf + 1)),
          boxes_(2 * firstLeaf_) {
        meshopt_spatialSortTriangles(indices_.data(), indices.data(), indices.size(), &positions[0].x, positions.size(),
                                     sizeof(Vec3f));
        for (size_t corner = 0; corner < indices_.size(); ++corner)
            boxes_[firstLeaf_ + corner / 3 / perLeaf].add(positions[indices_[corner]]);
        for (size_t box = boxes_.size() - 1; box > 1; --box)
            boxes_[box / 2].add(boxes_[box]);
    }

    /// The distance to the nearest triangle, or to any that is within `enough`.
    double distance(const Vec3& point, double enough) {
        // Points come one beside the other, so the last answer usually ends the search at once.
        double least = distanceTo(triangleAt(positions_, indices_, nearest_), point);
        for (pending_.assign(1, 1); !pending_.empty() && least > enough;) {
            const size_t box = pending_.back();
            pending_.pop_back();
            if (distanceTo(boxes_[box], point) >= least)
                continue;
            if (box >= firstLeaf_) {
                least = searchLeaf(box - firstLeaf_, point, least);
                continue;
            }
            const size_t nearer = distanceTo(boxes_[2 * box], point) < distanceTo(boxes_[2 * box + 1], point) ? 0 : 1;
            pending_.insert(pending_.end(), {2 * box + 1 - nearer, 2 * box + nearer});
        }
        return least;
    }

private:
    static constexpr size_t perLeaf = 4;

    double searchLeaf(size_t leaf, const Vec3& point, double least) {
        for (size_t index = leaf * perLeaf; index < std::min((leaf + 1) * perLeaf, indices_.size() / 3); ++index) {
            if (const double found = distanceTo(triangleAt(positions_, indices_, index), point); found < least) {
                least = found;
                nearest_ = index;
            }
        }
        return least;
    }

    std::span<const Vec3f> positions_;
    std::vector<uint32_t> indices_;
    size_t firstLeaf_;
    std::vector<Box> boxes_;
    std::vector<size_t> pending_;
    size_t nearest_ = 0;
};

double farthest(std::span<const Vec3f> positions, std::span<const uint32_t> from, TriangleTree to, double bound) {
    for (size_t index = 0; index < from.size() / 3; ++index) {
        const auto [a, b, c] = triangleAt(positions, from, index);
        const Vec3 center = (a + b + c) / 3.0;
        // A small triangle whose centre is well within the bound needs no closer look.
        const double radius = std::max({glm::distance(a, center), glm::distance(b, center), glm::distance(c, center)});
        if (radius < bound && to.distance(center, bound - radius) + radius <= bound)
            continue;
        for (const Vec3& point : {center, a, b, c, (a + b) / 2.0, (b + c) / 2.0, (c + a) / 2.0})
            bound = std::max(bound, to.distance(point, bound));
    }
    return bound;
}

} // namespace

double deviation(std::span<const Vec3f> positions, std::span<const uint32_t> one, std::span<const uint32_t> other,
                 double atLeast) {
    return farthest(positions, other, {positions, one}, farthest(positions, one, {positions, other}, atLeast));
}

} // namespace scene::boxlod
