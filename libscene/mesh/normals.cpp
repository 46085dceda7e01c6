#include "libscene/mesh/normals.h"

#include "libscene/mesh/disjoint_sets.h"
#include "libscene/mesh/triangle.h"

#include <algorithm>
#include <numeric>

namespace scene {
namespace {

/// The edge from a corner to the next one of its face.
struct HalfEdge {
    /// The higher of its two positions.
    uint32_t high = 0;
    uint32_t from = 0;
    uint32_t to = 0;
    uint32_t face = 0;
};

/// Calls `visit(face, first, size)` for each face.
template <class Visit>
void forEachFace(const Polygons& polygons, const Visit& visit) {
    const size_t count = polygons.sizes.empty() ? polygons.corners.size() / 3 : polygons.sizes.size();
    for (uint32_t face = 0, first = 0; face < count; ++face) {
        const uint32_t size = polygons.sizes.empty() ? 3 : polygons.sizes[face];
        visit(face, first, size);
        first += size;
    }
}

/// Calls `visit(one, other)` for each edge that exactly two faces run along, in opposite directions.
template <class Visit>
void forEachSharedEdge(const Polygons& polygons, const Visit& visit) {
    const std::span corners = polygons.corners;
    const auto forEachHalfEdge = [&](const auto& action) {
        forEachFace(polygons, [&](uint32_t face, uint32_t first, uint32_t size) {
            for (uint32_t to = first, from = first + size - 1; size > 2 && to < first + size; from = to++)
                action(std::min(corners[from], corners[to]),
                       HalfEdge{std::max(corners[from], corners[to]), from, to, face});
        });
    };
    // A counting sort by the lower position leaves only a few edges to compare.
    std::vector<uint32_t> starts(polygons.positions.size() + 1);
    forEachHalfEdge([&](uint32_t low, const HalfEdge& /*edge*/) { ++starts[low]; });
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    std::vector<HalfEdge> edges(starts.back());
    forEachHalfEdge([&](uint32_t low, const HalfEdge& edge) { edges[--starts[low]] = edge; });
    for (size_t low = 0; low + 1 < starts.size(); ++low) {
        const std::span around(edges.data() + starts[low], edges.data() + starts[low + 1]);
        std::ranges::sort(around, {}, &HalfEdge::high);
        for (size_t begin = 0, end = 0; begin < around.size(); begin = end) {
            while (end < around.size() && around[end].high == around[begin].high)
                ++end;
            if (end == begin + 2 && corners[around[begin].from] == corners[around[begin + 1].to])
                visit(around[begin], around[begin + 1]);
        }
    }
}

} // namespace

Vec3 areaVector(std::span<const Vec3> corners) {
    Vec3 sum(0);
    for (size_t next = 2; next < corners.size(); ++next)
        sum += glm::cross(corners[next - 1] - corners[0], corners[next] - corners[0]);
    return sum;
}

std::vector<Vec3f> cornerNormals(const Polygons& polygons, const Smoothing& smoothing) {
    std::vector<Vec3> faceNormals;
    std::vector<Vec3f> normals(polygons.corners.size(), Vec3f(0));
    std::vector<Vec3> outline;
    forEachFace(polygons, [&](uint32_t /*face*/, uint32_t first, uint32_t size) {
        outline.clear();
        for (const uint32_t position : polygons.corners.subspan(first, size))
            outline.push_back(polygons.positions[position]);
        faceNormals.push_back(directionOf(areaVector(outline)).value_or(Vec3(0)));
        const auto edge = [&](uint32_t from) {
            return directionOf(outline[(from + 1) % size] - outline[from]).value_or(Vec3(0));
        };
        Vec3 arriving = size > 0 ? edge(size - 1) : Vec3(0);
        for (uint32_t corner = 0; corner < size; ++corner) {
            const Vec3 leaving = edge(corner);
            const double angle = std::acos(std::clamp(-glm::dot(arriving, leaving), -1.0, 1.0));
            normals[first + corner] = faceNormals.back() * angle;
            arriving = leaving;
        }
    });

    const double creaseCosine = smoothing.creaseAngle < 3.14 ? std::cos(smoothing.creaseAngle) : -infinity;
    const auto shareGroup = [&](uint32_t one, uint32_t other) {
        return smoothing.groupsAreBits ? (one & other) != 0 : one != 0 && one == other;
    };
    DisjointSets fans(normals.size());
    forEachSharedEdge(polygons, [&](const HalfEdge& one, const HalfEdge& other) {
        if ((smoothing.groups.empty() || shareGroup(smoothing.groups[one.face], smoothing.groups[other.face])) &&
            (smoothing.sharpEdges.empty() || !(smoothing.sharpEdges[one.from] || smoothing.sharpEdges[other.from])) &&
            glm::dot(faceNormals[one.face], faceNormals[other.face]) >= creaseCosine) {
            fans.join(one.from, other.to);
            fans.join(one.to, other.from);
        }
    });

    std::vector<bool> isShared(normals.size());
    for (uint32_t corner = 0; corner < normals.size(); ++corner)
        if (const uint32_t first = fans.find(corner); first != corner) {
            normals[first] += normals[corner];
            isShared[first] = true;
        }
    forEachFace(polygons, [&](uint32_t face, uint32_t first, uint32_t size) {
        const Vec3 flat = faceNormals[face] == Vec3(0) ? Vec3(0, 1, 0) : faceNormals[face];
        for (uint32_t corner = first; corner < first + size; ++corner) {
            const Vec3 own = isShared[corner] ? directionOf(normals[corner]).value_or(flat) : flat;
            normals[corner] = fans.find(corner) == corner ? Vec3f(own + 0.0) : normals[fans.find(corner)];
        }
    });
    return normals;
}

std::vector<Vec3f> vertexNormals(std::span<const Vec3f> positions, std::span<const uint32_t> triangles,
                                 const Vec3f& fallback) {
    std::vector<Vec3f> normals(positions.size());
    for (size_t triangle = 0; triangle < triangles.size() / 3; ++triangle) {
        const Vec3f normal(areaNormal(triangleAt(positions, triangles, triangle)));
        for (const uint32_t corner : triangles.subspan(3 * triangle, 3))
            normals[corner] += normal;
    }
    for (Vec3f& normal : normals)
        normal = normal == Vec3f(0) ? fallback : Vec3f(glm::normalize(Vec3(normal)));
    return normals;
}

void repairNormals(std::span<Vec3f> normals, std::span<const Vec3f> positions, std::span<const uint32_t> triangles) {
    if (std::ranges::find(normals, Vec3f(0)) == normals.end())
        return;
    for (size_t corner = 0; corner < triangles.size(); ++corner) {
        if (normals[triangles[corner]] != Vec3f(0))
            continue;
        const Vec3 normal = areaNormal(triangleAt(positions, triangles, corner / 3));
        // Adding zero makes -0 into 0, so that equal normals have equal bytes.
        normals[triangles[corner]] = directionOf(normal).value_or(Vec3(0)) + 0.0;
    }
    std::ranges::replace(normals, Vec3f(0), Vec3f(0, 1, 0));
}

} // namespace scene
