#include "libscene/terrain/height_grid.h"

#include "libscene/edit/build.h"
#include "libscene/terrain/normals.h"

#include <cmath>

namespace scene {
namespace {

Vec2 metresPerDegree(double latitude) {
    constexpr double equatorRadius = 6378137;
    constexpr double eccentricitySquared = 6.69437999014e-3;
    constexpr double radiansPerDegree = std::numbers::pi / 180;
    const double angle = latitude * radiansPerDegree;
    const double flattening = 1 - eccentricitySquared * std::sin(angle) * std::sin(angle);
    const double across = equatorRadius / std::sqrt(flattening);
    return Vec2(across * std::cos(angle), across * (1 - eccentricitySquared) / flattening) * radiansPerDegree;
}

Vec2 scaleOf(const HeightGrid& grid) {
    return grid.metresPerUnit ? *grid.metresPerUnit : metresPerDegree(grid.origin.position.y);
}

/// The world's X and Z for a mesh's origin, around which its floats are finest: the world's own, where the scene is, or
/// the centre of a grid that does not reach there.
Vec2 meshOrigin(const HeightGrid& grid) {
    const Vec2 center = grid.worldFromMap(grid.mapCenter());
    const Vec2 reach = center - grid.worldFromMap(grid.northWest);
    return std::abs(center.x) <= reach.x && std::abs(center.y) <= reach.y ? Vec2(0) : center;
}

/// Only samples that a triangle uses become vertices.
Vertices surfaceOf(const HeightGrid& grid, const Vec2& origin) {
    const Heights& heights = grid.heights;
    const Vec2 spacing = grid.spacing();
    const Vec2 middle = Vec2(heights.columns - 1, heights.rows - 1) / 2.0;
    const Vec2 center = grid.worldFromMap(grid.mapCenter()) - origin;
    Vertices mesh;
    mesh.positions.reserve(heights.columns * heights.rows);
    mesh.indices.reserve(6 * heights.columns * heights.rows);
    std::vector<uint32_t> vertexOf(heights.columns * heights.rows, UINT32_MAX);
    const auto addCorner = [&](size_t column, size_t row, double height) {
        uint32_t& vertex = vertexOf[row * heights.columns + column];
        if (vertex == UINT32_MAX) {
            const Vec2 position = center + (Vec2(column, row) - middle) * spacing;
            vertex = static_cast<uint32_t>(mesh.positions.size());
            mesh.positions.emplace_back(position.x, height, position.y);
        }
        mesh.indices.push_back(vertex);
    };
    for (size_t row = 0; row + 1 < heights.rows; ++row) {
        for (size_t column = 0; column + 1 < heights.columns; ++column) {
            const std::array<double, 4> cell = heights.cell(column, row);
            for (const auto& triangle : cellTriangles(cell))
                for (const uint8_t corner : triangle)
                    addCorner(column + corner % 2, row + corner / 2, cell[corner]);
        }
    }
    mesh.normals = smoothNormals(mesh.positions, mesh.indices, {0, 1, 0});
    return mesh;
}

} // namespace

Vec2 HeightGrid::mapCenter() const {
    return northWest + Vec2(step.x, -step.y) * Vec2(heights.columns - 1, heights.rows - 1) / 2.0;
}

Vec2 HeightGrid::worldFromMap(const Vec2& position) const {
    return Vec2(position.x - origin.position.x, origin.position.y - position.y) * scaleOf(*this);
}

Vec2 HeightGrid::spacing() const {
    return step * scaleOf(*this);
}

std::span<const std::array<uint8_t, 3>> cellTriangles(const std::array<double, 4>& heights) {
    // By the sample that each leaves out: 3 and 0, which make a whole cell, then 1 and 2.
    static constexpr std::array<std::array<uint8_t, 3>, 4> triangles{{{0, 2, 1}, {1, 2, 3}, {0, 2, 3}, {0, 3, 1}}};
    std::span<const std::array<uint8_t, 3>> result = std::span(triangles).first(2);
    for (size_t corner = 0; corner < 4; ++corner)
        if (std::isnan(heights[corner]))
            result = std::span(triangles).subspan((corner + 1) % 4, result.size() == 2 ? 1 : 0);
    return result;
}

NodeId addGridMesh(Scene& scene, const HeightGrid& grid) {
    // At 48 bytes for each sample, more would pass the 4 GiB of a GLB.
    constexpr size_t mostSamples = 80'000'000;
    if (grid.heights.columns * grid.heights.rows > mostSamples)
        throw Error("a mesh is limited to {} samples, and the grid has {} by {}; crop or resample it", mostSamples,
                    grid.heights.columns, grid.heights.rows);
    const Vec2 origin = meshOrigin(grid);
    Vertices surface = surfaceOf(grid, origin);
    if (surface.indices.empty())
        throw Error("the grid has no three neighbouring samples with data");
    const MaterialId material =
        scene.materials.add({.name = "terrain", .baseColor = {0.26, 0.33, 0.16, 1}, .metallic = 0});
    Mesh mesh{.name = "terrain", .primitives = {addPrimitive(scene, std::move(surface), material)}};
    const Transform local(Trs{.translation = {origin.x, 0, origin.y}});
    const NodeId node = scene.nodes.add("terrain", local, scene.meshes.add(std::move(mesh)));
    scene.nodes.link(node, {});
    return node;
}

} // namespace scene
