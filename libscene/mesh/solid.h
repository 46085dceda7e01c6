#pragma once

#include "libscene/base/math.h"

#include <compare>
#include <cstdint>
#include <span>
#include <vector>

// Shapes as convex faces, for constructive solid geometry.
namespace scene::csg {

using Loop = std::vector<Vec3>;

/// Where the caller finds a face's material, as a group and a place in it. The pieces of a face keep it.
struct Style {
    uint64_t record = 0;
    size_t colour = 0;
    auto operator<=>(const Style&) const = default;
};

struct Face {
    Loop corners;
    /// Whether it may be part of a curved surface, and so share normals with its neighbours.
    bool smooth = false;
    Style style;
};
/// It need not be closed.
using Solid = std::vector<Face>;

/// The faces keep facing outwards if `matrix` mirrors.
Solid transformed(Solid solid, const Mat4& matrix);

void append(Solid& solid, Solid more);
void turnOver(Solid& solid);
/// Turns a closed solid over if its volume is negative.
void faceOutwards(Solid& solid);

Box boxOf(std::span<const Vec3> points);
Box boxOf(const Solid& solid);

} // namespace scene::csg
