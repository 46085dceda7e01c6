#pragma once

#include "libscene/ops/terrain/terrain.h"

#include <cstdint>
#include <span>
#include <vector>

// Aligning rigid bodies and arrays of points to a terrain.
namespace scene {

/// How a body is turned. "Up" is the opposite of `AlignOptions::down`.
enum class AlignMode : uint8_t {
    /// Not at all.
    translate,
    /// Its +Y to the surface's normal, and its +X to the azimuth as projected on the surface.
    normal,
    /// Its +Y up, and its +X to the azimuth as projected on the level plane.
    azimuth,
    /// Its +Y up, and its -Z to that projection.
    billboard
};

/// What of a body meets the surface. Its underside is the bottom of its box.
enum class Contact : uint8_t {
    /// The centre of its underside.
    bottom,
    origin,
    /// It sinks until no part of its underside floats. The normal is that of the ground under its four corners.
    footprint
};

struct AlignOptions {
    AlignMode mode = AlignMode::translate;
    Contact contact = Contact::bottom;
    Vec3 down{0, -1, 0};
    /// Without it, a body keeps its heading.
    std::optional<Vec3> azimuth;
    /// Metres above the surface, along up.
    double offset = 0;
    /// The most that `normal` tilts a body away from up, in radians.
    double maxTilt = infinity;
    /// False to turn it where it is.
    bool translate = true;
};

/// Throws Error if a direction has no length, or the azimuth is parallel to up.
void checkOptions(const AlignOptions& options);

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

/// Turns `points` about zero, and then moves them by the point of the terrain under `base`. `aligned` has their size,
/// and may be the same array. Returns the ground there, or nothing, without writing, if there is none.
std::optional<Ground> alignPoints(const Terrain& terrain, std::span<const Vec3> points, const Vec3& base,
                                  const AlignOptions& options, std::span<Vec3> aligned);

/// Where `point` lands along `direction`. A point under the surface is clamped to it along `down` instead. Both are of
/// unit length.
std::optional<Ground> projectPoint(const Terrain& terrain, const Vec3& point, const Vec3& direction, const Vec3& down);

/// The same for an array, with directions of any length. `projected` has its size, and may be the same array. Returns
/// the indices of the points that meet no terrain, which stay where they are.
std::vector<size_t> projectPoints(const Terrain& terrain, std::span<const Vec3> points, const Vec3& direction,
                                  const Vec3& down, std::span<Vec3> projected);

} // namespace scene
