#pragma once

#include "libscene/ops/terrain/ground.h"

// Aligning one rigid body or one point to a terrain.
namespace scene {

struct Body {
    Vec3 origin{0};
    /// Its own +X, +Y and +Z in the world: a rotation.
    Mat3 axes{1};
    /// Around it, in those axes and from that origin.
    Box box{Vec3(0), Vec3(0)};
};

/// The point of a body that meets the ground, in the world.
Vec3 footOf(const Body& body, Contact contact);

/// The rotation with +Y at `up`, which is of unit length, and the heading of the rotation `axes`.
Mat3 uprightAxes(const Mat3& axes, const Vec3& up);

/// The rigid motion in world space that aligns a body, or nothing if it has no terrain under it. It is exactly the
/// identity for a body that is aligned already. Throws Error if the azimuth is parallel to the surface's normal.
std::optional<Mat4> alignment(const Terrain& terrain, const Body& body, const AlignOptions& options);

/// Where `point` lands along `direction`. A point under the surface is clamped to it along `down` instead. Both are of
/// unit length.
std::optional<Ground> projectPoint(const Terrain& terrain, const Vec3& point, const Vec3& direction, const Vec3& down);

} // namespace scene
