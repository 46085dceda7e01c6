#pragma once

#include "libscene/ops/terrain/ground.h"
#include "libscene/ops/terrain/polygon.h"

// Cutting a flat outline along a terrain's edges: the heart of footprints, draping and shadows.
namespace scene {

/// An orthographic projection along a direction. An outline that runs counter-clockwise faces the viewer.
class OrthoProjection {
public:
    /// `direction` is of unit length. Precision is best near `origin`.
    OrthoProjection(const Vec3& origin, const Vec3& direction) : origin_(origin), axes_(axesAlong(direction)) {}

    Vec2 project(const Vec3& point) const { return Vec2((point - origin_) * axes_); }
    /// How far beyond the origin a point lies.
    double depth(const Vec3& point) const { return glm::dot(point - origin_, direction()); }
    Vec3 unproject(const Vec2& point, double depth) const { return origin_ + axes_ * Vec3(point, depth); }
    Vec3 direction() const { return axes_[2]; }

    /// The depth of the plane through `point`, which must not be seen edge on.
    LinearFunction depthOf(const Vec3& point, const Vec3& normal) const;
    /// All that is seen through a convex outline, or along a line between two points.
    Terrain::Region prism(const Polygon& outline) const;

private:
    Vec3 origin_;
    Mat3 axes_;
};

/// A piece of one of the terrain's triangles.
struct Patch {
    Polygon outline;
    LinearFunction depth;
    /// Towards the viewer.
    Vec3 normal{0};
};

/// Patches narrower than this are left out.
inline constexpr double sliverWidth = 1e-7;

/// The triangles that are seen through `outline`, cut to it, on every layer of the terrain.
std::vector<Patch> patchesThrough(const Terrain& terrain, const OrthoProjection& projection, const Polygon& outline);

/// Whether patches have the area of `outline`. If they do not overlap, they then cover it.
bool fill(const std::vector<Patch>& patches, const Polygon& outline);

/// Where patches of `outline` overlap, as a bridge and the ground do, keeps the one nearest to the wanted depth.
void keepOneLayer(std::vector<Patch>& patches, const Polygon& outline,
                  const std::function<double(const Vec2&)>& wantedDepth);

} // namespace scene
