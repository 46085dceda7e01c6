#include "libscene/ops/terrain/patches.h"

#include <algorithm>
#include <numeric>

namespace scene {
namespace {

Box boxAround(const Polygon& polygon) {
    Box box;
    for (const Vec2& corner : polygon)
        box.add(Vec3(corner, 0));
    return box;
}

/// Calls `visit(a, b)` for the patches whose boxes overlap.
void visitNeighbours(const std::vector<Patch>& patches, const std::function<void(size_t, size_t)>& visit) {
    std::vector<Box> boxes;
    Box all;
    for (const Patch& patch : patches)
        all.add(boxes.emplace_back(boxAround(patch.outline)));
    const int sweep = all.size().x > all.size().y ? 0 : 1;
    const int other = 1 - sweep;
    std::vector<size_t> order(patches.size());
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(),
                     [&](size_t a, size_t b) { return boxes[a].min[sweep] < boxes[b].min[sweep]; });
    for (auto a = order.begin(); a != order.end(); ++a)
        for (auto b = a + 1; b != order.end() && boxes[*b].min[sweep] < boxes[*a].max[sweep]; ++b)
            if (boxes[*b].min[other] < boxes[*a].max[other] && boxes[*a].min[other] < boxes[*b].max[other])
                visit(std::min(*a, *b), std::max(*a, *b));
}

void cutOut(std::vector<Polygon>& pieces, const Polygon& hole) {
    std::vector<Polygon> rest;
    for (Polygon& piece : pieces) {
        if (isSliver(intersect(piece, hole), sliverWidth)) {
            rest.push_back(std::move(piece));
            continue;
        }
        for (Polygon& part : subtract(piece, hole))
            if (!isSliver(part, sliverWidth))
                rest.push_back(std::move(part));
    }
    pieces = std::move(rest);
}

} // namespace

LinearFunction OrthoProjection::depthOf(const Vec3& point, const Vec3& normal) const {
    const Vec3 local = normal * axes_;
    return {-Vec2(local) / local.z, glm::dot(normal, point - origin_) / local.z};
}

Terrain::Region OrthoProjection::prism(const Polygon& outline) const {
    std::vector<Vec4> sides;
    const auto addSide = [&](const LinearFunction& inside) {
        sides.emplace_back(axes_ * Vec3(inside.slope, 0), inside.offset + sliverWidth * glm::length(inside.slope));
    };
    const Box around = boxAround(outline);
    for (const LinearFunction& side : {LinearFunction{{1, 0}, -around.min.x}, LinearFunction{{-1, 0}, around.max.x},
                                       LinearFunction{{0, 1}, -around.min.y}, LinearFunction{{0, -1}, around.max.y}})
        addSide(side);
    for (size_t edge = 0; edge < outline.size(); ++edge)
        addSide(leftOf(outline[edge], outline[(edge + 1) % outline.size()]));
    return [sides = std::move(sides), origin = origin_](const Box& box) {
        const Vec3 center = box.center() - origin;
        const Vec3 half = box.size() / 2.0;
        return std::all_of(sides.begin(), sides.end(), [&](const Vec4& side) {
            return glm::dot(Vec3(side), center) + glm::dot(glm::abs(Vec3(side)), half) + side.w >= 0;
        });
    };
}

std::vector<Patch> patchesThrough(const Terrain& terrain, const OrthoProjection& projection, const Polygon& outline) {
    std::vector<Patch> patches;
    terrain.visitTriangles(projection.prism(outline), [&](const Triangle& corners) {
        Polygon triangle{projection.project(corners[0]), projection.project(corners[1]),
                         projection.project(corners[2])};
        const bool isBack = areaOf(triangle) < 0;
        if (isBack)
            std::swap(triangle[1], triangle[2]);
        if (isSliver(triangle, sliverWidth))
            return;
        Polygon piece = intersect(outline, triangle);
        if (isSliver(piece, sliverWidth))
            return;
        const Vec3 normal = glm::normalize(areaNormal(corners)) * (isBack ? -1.0 : 1.0);
        patches.push_back({std::move(piece), projection.depthOf(corners[0], normal), normal});
    });
    return patches;
}

bool fill(const std::vector<Patch>& patches, const Polygon& outline) {
    double area = 0;
    for (const Patch& patch : patches)
        area += areaOf(patch.outline);
    const double whole = areaOf(outline);
    return std::abs(area - whole) <= 1e-6 * whole + 10 * sliverWidth * glm::length(boxAround(outline).size());
}

void keepOneLayer(std::vector<Patch>& patches, const Polygon& outline,
                  const std::function<double(const Vec2&)>& wantedDepth) {
    if (fill(patches, outline))
        return;
    std::vector<std::vector<size_t>> winners(patches.size());
    visitNeighbours(patches, [&](size_t first, size_t second) {
        const Polygon overlap = intersect(patches[first].outline, patches[second].outline);
        if (isSliver(overlap, sliverWidth))
            return;
        const Vec2 middle = middleOf(overlap);
        const double wanted = wantedDepth(middle);
        const auto error = [&](size_t patch) { return std::abs(patches[patch].depth(middle) - wanted); };
        if (error(first) <= error(second) + sliverWidth)
            winners[second].push_back(first);
        else
            winners[first].push_back(second);
    });

    std::vector<Patch> kept;
    for (size_t index = 0; index < patches.size(); ++index) {
        std::vector<Polygon> pieces{patches[index].outline};
        for (const size_t winner : winners[index])
            cutOut(pieces, patches[winner].outline);
        for (Polygon& piece : pieces)
            kept.push_back({std::move(piece), patches[index].depth, patches[index].normal});
    }
    patches = std::move(kept);
}

} // namespace scene
