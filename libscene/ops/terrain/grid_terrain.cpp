#include "libscene/ops/terrain/grid_terrain.h"

#include "libscene/base/parallel.h"

#include <algorithm>

namespace scene {
namespace {

constexpr size_t blockSize = 16;

size_t blocksAlong(size_t samples) {
    return (samples + blockSize - 2) / blockSize;
}

} // namespace

GridTerrain::GridTerrain(HeightGrid grid)
    : grid_(std::move(grid)), blocksInRow_(blocksAlong(grid_.heights.columns)),
      ranges_(blocksInRow_ * blocksAlong(grid_.heights.rows)) {
    parallelFor(ranges_.size(), 1024, [&](size_t index) { ranges_[index] = heightRange(block(index)); });
    blocks_ = BoxTree(ranges_.size(), [&](size_t index) { return boxOf(block(index), ranges_[index]); });
    if (blocks_.bounds().empty())
        throw Error("the grid has no cell with data");
}

GridTerrain::Square GridTerrain::block(size_t index) const {
    return {index % blocksInRow_ * blockSize, index / blocksInRow_ * blockSize, blockSize};
}

Vec2 GridTerrain::heightRange(const Square& square) const {
    const Heights& heights = grid_.heights;
    Vec2 range(infinity, -infinity);
    for (size_t row = square.row; row <= std::min(square.row + square.size, heights.rows - 1); ++row) {
        for (size_t column = square.column; column <= std::min(square.column + square.size, heights.columns - 1);
             ++column) {
            // A hole is not a number, which neither comparison takes.
            const double height = heights.at(column, row);
            range = {std::min(range.x, height), std::max(range.y, height)};
        }
    }
    return range;
}

Vec3 GridTerrain::position(size_t column, size_t row, double height) const {
    const Vec2 flat = grid_.position(Vec2(column, row));
    return {flat.x, height, flat.y};
}

Box GridTerrain::boxOf(const Square& square, const Vec2& heightRange) const {
    if (heightRange.x > heightRange.y)
        return {};
    const size_t column = std::min(square.column + square.size, grid_.heights.columns - 1);
    const size_t row = std::min(square.row + square.size, grid_.heights.rows - 1);
    Box box = boxAround({position(square.column, square.row, heightRange.x),
                         position(column, square.row, heightRange.x), position(square.column, row, heightRange.x)});
    box.add(position(column, row, heightRange.y));
    return box;
}

// NOLINTNEXTLINE(misc-no-recursion): it halves a block, so it is never more than five calls deep.
void GridTerrain::visitSquare(const Square& square, const Vec2& heightRange, const Region& region,
                              const std::function<void(const Triangle&)>& visit) const {
    const bool inGrid = square.column + 1 < grid_.heights.columns && square.row + 1 < grid_.heights.rows;
    if (!inGrid || !region(boxOf(square, heightRange)))
        return;
    if (const size_t half = square.size / 2; half > 0) {
        for (size_t quarter = 0; quarter < 4; ++quarter)
            visitSquare({square.column + quarter % 2 * half, square.row + quarter / 2 * half, half}, heightRange,
                        region, visit);
        return;
    }
    const std::array<double, 4> cell = grid_.heights.cell(square.column, square.row);
    const auto corner = [&](size_t which) {
        return position(square.column + which % 2, square.row + which / 2, cell[which]);
    };
    for (const auto& triangle : cellTriangles(cell))
        if (const Triangle corners{corner(triangle[0]), corner(triangle[1]), corner(triangle[2])};
            region(boxAround(corners)))
            visit(corners);
}

void GridTerrain::visitTriangles(const Region& region, const std::function<void(const Triangle&)>& visit) const {
    blocks_.search(region, [&](size_t index) { visitSquare(block(index), ranges_[index], region, visit); });
}

std::optional<Ground> GridTerrain::cast(const Ray& ray) const {
    // A fraction of a cell by which boxes and triangles grow, so that no ray slips between them or off the rim.
    constexpr double margin = 1e-6;
    const double padding = margin * glm::length(grid_.step[0]);
    std::optional<Ground> nearest;
    Ray rest = ray;
    const auto reaches = [&](const Box& box) {
        return clipToBox(rest, {box.min - padding, box.max + padding}).has_value();
    };
    visitTriangles(reaches, [&](const Triangle& corners) {
        const std::optional<PlaneHit> onPlane = intersectPlane(ray, corners);
        if (!onPlane || onPlane->overshoot() > margin || onPlane->distance < rest.min || onPlane->distance > rest.max)
            return;
        rest.max = onPlane->distance;
        nearest = {ray.at(rest.max), glm::normalize(areaNormal(corners)), rest.max};
    });
    return nearest;
}

} // namespace scene
