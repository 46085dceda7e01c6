#include "libscene/mesh/features.h"

#include "libscene/mesh/disjoint_sets.h"

#include <glm/gtc/bitfield.hpp>

#include <algorithm>
#include <tuple>

namespace scene {
namespace {

/// The used vertices in an order that brings near ones together, and equal ones next to each other.
std::vector<uint32_t> inMortonOrder(std::span<const Vec3f> positions, std::span<const uint32_t> indices) {
    std::vector<std::pair<uint64_t, uint32_t>> keys;
    std::vector<bool> seen(positions.size());
    Box box;
    for (const uint32_t vertex : indices)
        if (!seen[vertex]) {
            seen[vertex] = true;
            keys.emplace_back(0, vertex);
            box.add(positions[vertex]);
        }
    const double cells = 0x1fffff / (glm::length(box.size()) + 1e-300 * 0x1fffff);
    for (auto& [key, vertex] : keys) {
        const glm::uvec3 cell((Vec3(positions[vertex]) - box.min) * cells);
        key = glm::bitfieldInterleave(cell.x, cell.y, cell.z);
    }
    std::ranges::sort(keys, [&](const auto& one, const auto& other) {
        const Vec3f& a = positions[one.second];
        const Vec3f& b = positions[other.second];
        return std::tie(one.first, a.x, a.y, a.z) < std::tie(other.first, b.x, b.y, b.z);
    });
    std::vector<uint32_t> order(keys.size());
    std::ranges::transform(keys, order.begin(), [](const auto& key) { return key.second; });
    return order;
}

double spacingOf(std::span<const Vec3f> positions, std::span<const uint32_t> order) {
    std::vector<double> gaps;
    for (size_t next = 1; next < order.size(); ++next)
        if (const double gap = glm::distance(Vec3(positions[order[next - 1]]), Vec3(positions[order[next]])); gap > 0)
            gaps.push_back(gap);
    const auto tenth = gaps.begin() + std::ssize(gaps) / 10;
    std::ranges::nth_element(gaps, tenth);
    return gaps.empty() ? infinity : *tenth;
}

} // namespace

Features featuresOf(std::span<const Vec3f> positions, std::span<const uint32_t> indices, size_t corners,
                    double ignoredEdge) {
    const std::vector<uint32_t> order = inMortonOrder(positions, indices);
    Features features{.spacing = corners < 3 ? spacingOf(positions, order) : infinity};
    if (corners == 1)
        return features;

    DisjointSets pieces(positions.size());
    for (size_t next = 1; next < order.size(); ++next)
        if (positions[order[next - 1]] == positions[order[next]])
            pieces.join(order[next - 1], order[next]);
    for (size_t first = 0; first < indices.size(); first += corners)
        for (const uint32_t vertex : indices.subspan(first + 1, corners - 1))
            pieces.join(indices[first], vertex);

    // For each piece, the sum of the sizes times their weights, and that of the weights.
    std::vector<Vec2> sums(positions.size(), Vec2(0));
    for (size_t first = 0; first < indices.size(); first += corners) {
        const Vec3 a = positions[indices[first]];
        const Vec3 b = positions[indices[first + 1]];
        const Vec3 c = positions[indices[first + corners - 1]];
        const double noise = 2e-7 * glm::length(a);
        double longest = 0;
        for (const double edge : {glm::distance(a, b), glm::distance(b, c), glm::distance(c, a)}) {
            longest = std::max(longest, edge);
            if (edge > std::max(ignoredEdge, noise))
                features.shortestEdge = std::min(features.shortestEdge, edge);
        }
        const Vec2 term = corners == 3 ? Vec2(glm::length(glm::cross(b - a, c - a)), longest) : Vec2(longest, 1);
        if (term.x <= noise * term.y)
            continue;
        Vec2& sum = sums[pieces.find(indices[first])];
        if (sum.y == 0)
            features.pieces.push_back(static_cast<uint32_t>(first / corners));
        sum += term;
    }
    for (const Vec2& sum : sums)
        if (sum.y > 0)
            features.thinnestPiece = std::min(features.thinnestPiece, sum.x / sum.y);
    return features;
}

} // namespace scene
