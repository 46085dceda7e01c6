#pragma once

#include "libscene/base/math.h"

#include <cmath>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace scene {

/// Nothing for a vector without a direction.
inline std::optional<Vec3> directionOf(const Vec3& vector) {
    const double length = glm::length(vector);
    return length > 1e-30 && std::isfinite(length) ? std::optional(vector / length) : std::nullopt;
}

/// At right angles to a polygon, and as long as twice its area.
Vec3 areaVector(std::span<const Vec3> corners);

/// Faces that share positions.
struct Polygons {
    std::span<const Vec3> positions;
    /// For each corner of each face in turn, its index in `positions`, which the caller has checked.
    std::span<const uint32_t> corners;
    /// How many corners each face has. If this is empty, all have three.
    std::span<const uint32_t> sizes;
};

/// Which edges are sharp, besides those that do not join exactly two faces of the same winding. By default none is.
struct Smoothing {
    /// For each face, if any. Edges between groups are sharp, and so are all edges in group 0.
    std::span<const uint32_t> groups = {};
    /// Whether each bit is a group, as in FBX and 3DS, so that faces need only have one in common.
    bool groupsAreBits = false;
    /// For each corner, if any: not zero if the edge from it to the next one is sharp.
    std::span<const uint8_t> sharpEdges = {};
    /// Edges whose faces' normals differ by more radians than this are sharp.
    double creaseAngle = infinity;
};

/// A unit normal for each corner: the mean over the faces around its position that no sharp edge parts from it, each
/// weighted by its angle there, as in Blender. Corners that are smoothed together get the same bytes.
std::vector<Vec3f> cornerNormals(const Polygons& polygons, const Smoothing& smoothing = {});

/// A unit normal for each vertex: the mean over its triangles, weighted by area, or `fallback` where that is zero.
std::vector<Vec3f> vertexNormals(std::span<const Vec3f> positions, std::span<const uint32_t> triangles,
                                 const Vec3f& fallback);

/// A normal that is zero takes that of one of its triangles, or else points up.
void repairNormals(std::span<Vec3f> normals, std::span<const Vec3f> positions, std::span<const uint32_t> triangles);

} // namespace scene
