#include "libscene/ops/terrain/height_grid.h"

#include "libscene/edit/build.h"
#include "libscene/mesh/normals.h"

#include <cmath>

namespace scene {
namespace {

Vec2 middleOf(const Heights& heights) {
    return Vec2(heights.columns - 1, heights.rows - 1) / 2.0;
}

/// The world's X and Z for a mesh's origin, around which its floats are finest: the world's own, where the scene is, or
/// the centre of a grid that does not reach there.
Vec2 meshOrigin(const HeightGrid& grid) {
    const Vec2 middle = middleOf(grid.heights);
    const Vec2 center = grid.position(middle);
    const Vec2 away = glm::abs(glm::inverse(grid.step) * center);
    return away.x <= middle.x && away.y <= middle.y ? Vec2(0) : center;
}

/// Only samples that a triangle uses become vertices.
Vertices surfaceOf(const HeightGrid& grid, const Vec2& origin) {
    const Heights& heights = grid.heights;
    const Vec2 middle = middleOf(heights);
    const Vec2 center = grid.position(middle) - origin;
    Vertices mesh;
    mesh.positions.reserve(heights.columns * heights.rows);
    mesh.indices.reserve(6 * heights.columns * heights.rows);
    std::vector<uint32_t> vertexOf(heights.columns * heights.rows, UINT32_MAX);
    const auto addCorner = [&](size_t column, size_t row, double height) {
        uint32_t& vertex = vertexOf[row * heights.columns + column];
        if (vertex == UINT32_MAX) {
            const Vec2 position = center + grid.step * (Vec2(column, row) - middle);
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
    mesh.normals = vertexNormals(mesh.positions, mesh.indices, {0, 1, 0});
    return mesh;
}

} // namespace

HeightGrid movedGrid(HeightGrid grid, const Mat4& change) {
    grid.corner = inXZ(change) * grid.corner + inXZ(Vec3(change[3]));
    grid.step = inXZ(change) * grid.step;
    grid.heights.offset += change[3].y;
    return grid;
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
