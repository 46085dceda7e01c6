#include "libscene/mesh/tangents.h"

#include "libscene/mesh/normals.h"
#include "libscene/mesh/weld.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>

// After Morten Mikkelsen, "Simulation of Wrinkled Surfaces Revisited" (2008).
namespace scene {
namespace {

constexpr uint32_t none = UINT32_MAX;

uint32_t nextOf(uint32_t corner) {
    return corner % 3 == 2 ? corner - 2 : corner + 1;
}

uint32_t previousOf(uint32_t corner) {
    return nextOf(nextOf(corner));
}

/// The direction of the part of `vector` that is at right angles to a unit normal, or zero.
Vec3 across(const Vec3& normal, const Vec3& vector) {
    return directionOf(vector - normal * glm::dot(normal, vector)).value_or(Vec3(0));
}

/// The indices, with one for all vertices of equal values, so that the result does not depend on how they are shared.
std::vector<uint32_t> weldedIndices(const TexturedTriangles& mesh) {
    struct Key {
        Vec3f position, normal;
        Vec2f texCoord;
    };
    std::vector<Key> keys(mesh.positions.size());
    // Adding zero makes -0 into 0.
    for (size_t vertex = 0; vertex < keys.size(); ++vertex)
        keys[vertex] = {mesh.positions[vertex] + 0.0F, mesh.normals[vertex] + 0.0F, mesh.texCoords[vertex] + 0.0F};
    return picked(firstEqualVertices(keys.size(), {keys}), mesh.indices);
}

struct Face {
    /// Where u grows. Zero if the texture has no area here, and then the face joins any neighbour.
    Vec3 direction{0};
    /// 1, or -1 where the texture is mirrored, or 0 while that is open.
    int side = 0;
    /// Whether two corners coincide, so that it is nobody's neighbour.
    bool isCollapsed = false;
};

Face faceOf(const TexturedTriangles& mesh, std::span<const uint32_t> corners) {
    const auto edge = [&](size_t to) { return Vec3(mesh.positions[corners[to]]) - Vec3(mesh.positions[corners[0]]); };
    const auto step = [&](size_t to) {
        return (Vec2(mesh.texCoords[corners[to]]) - Vec2(mesh.texCoords[corners[0]])) * Vec2(1, -1);
    };
    if (edge(1) == Vec3(0) || edge(2) == Vec3(0) || edge(1) == edge(2))
        return {.isCollapsed = true};
    const double area = step(1).x * step(2).y - step(1).y * step(2).x;
    const int side = area > 0 ? 1 : -1;
    const std::optional<Vec3> u = directionOf(edge(1) * step(2).y - edge(2) * step(1).y);
    const std::optional<Vec3> v = directionOf(edge(2) * step(1).x - edge(1) * step(2).x);
    return area != 0 && u && v ? Face{*u * static_cast<double>(side), side} : Face();
}

/// For each corner, the one whose edge runs back along the edge that leaves it. Where more than two faces meet, they
/// pair up in their order.
std::vector<uint32_t> oppositeCorners(std::span<const uint32_t> indices, std::span<const Face> faces) {
    std::vector<std::tuple<uint64_t, bool, uint32_t>> edges;
    for (uint32_t corner = 0; corner < indices.size(); ++corner)
        if (const auto [low, high] = std::minmax(indices[corner], indices[nextOf(corner)]);
            !faces[corner / 3].isCollapsed)
            edges.emplace_back(uint64_t{low} << 32U | high, indices[corner] == high, corner);
    std::ranges::sort(edges);
    std::vector<uint32_t> opposite(indices.size(), none);
    for (size_t begin = 0, middle = 0, end = 0; begin < edges.size(); begin = middle = end) {
        for (; end < edges.size() && std::get<0>(edges[end]) == std::get<0>(edges[begin]); ++end)
            middle += std::get<1>(edges[end]) ? 0 : 1;
        for (size_t one = begin, other = middle; one < middle && other < end; ++one, ++other) {
            opposite[std::get<2>(edges[one])] = std::get<2>(edges[other]);
            opposite[std::get<2>(edges[other])] = std::get<2>(edges[one]);
        }
    }
    return opposite;
}

} // namespace

Vec3 anyTangent(const Vec3& normal) {
    const Vec3 unit = directionOf(normal).value_or(Vec3(0, 0, 1));
    return across(unit, std::abs(unit.x) < 0.999 ? Vec3(1, 0, 0) : Vec3(0, 1, 0));
}

std::vector<Vec4f> cornerTangents(const TexturedTriangles& mesh) {
    const std::vector<uint32_t> indices = weldedIndices(mesh);
    std::vector<Face> faces(indices.size() / 3);
    for (size_t face = 0; face < faces.size(); ++face)
        faces[face] = faceOf(mesh, std::span(indices).subspan(3 * face, 3));
    const std::vector<uint32_t> opposite = oppositeCorners(indices, faces);

    // A fan is the corners round one vertex that edges connect, and whose texture has the same side up.
    std::vector<Vec4f> tangents(indices.size(), Vec4f(0));
    std::vector<uint32_t> someCorner(mesh.positions.size(), none);
    std::vector<uint32_t> fan;
    for (uint32_t start = 0; start < indices.size(); ++start) {
        if (tangents[start].w != 0 || faces[start / 3].direction == Vec3(0))
            continue;
        const int side = faces[start / 3].side;
        const auto reach = [&](uint32_t corner) {
            if (int& own = faces[corner / 3].side; tangents[corner].w == 0 && own != -side) {
                own = side;
                tangents[corner].w = static_cast<float>(side);
                fan.push_back(corner);
            }
        };
        const Vec3 normal = directionOf(mesh.normals[indices[start]]).value_or(Vec3(0));
        const auto towards = [&](uint32_t corner) {
            return across(normal, Vec3(mesh.positions[indices[corner]]) - Vec3(mesh.positions[indices[start]]));
        };
        Vec3 sum(0);
        fan.clear();
        reach(start);
        for (size_t next = 0; next < fan.size(); ++next) {
            const uint32_t corner = fan[next];
            const double cosine = glm::dot(towards(nextOf(corner)), towards(previousOf(corner)));
            sum += across(normal, faces[corner / 3].direction) * std::acos(std::clamp(cosine, -1.0, 1.0));
            if (opposite[corner] != none)
                reach(nextOf(opposite[corner]));
            if (opposite[previousOf(corner)] != none)
                reach(opposite[previousOf(corner)]);
        }
        for (const uint32_t corner : fan)
            tangents[corner] = Vec4f(directionOf(sum).value_or(anyTangent(normal)) + 0.0, side);
        someCorner[indices[start]] = std::min(someCorner[indices[start]], start);
    }
    for (size_t corner = 0; corner < indices.size(); ++corner)
        if (const uint32_t other = someCorner[indices[corner]]; tangents[corner].w == 0)
            tangents[corner] = other != none ? tangents[other] : Vec4f(anyTangent(mesh.normals[indices[corner]]), 1);
    return tangents;
}

} // namespace scene
