#pragma once

#include "libscene/base/math.h"

#include <compare>
#include <cstdint>
#include <span>
#include <vector>

// Shapes as convex faces.
namespace scene::ifc {

using Loop = std::vector<Vec3>;
/// A flat area: its outline, and then its holes.
using Region = std::vector<Loop>;

/// The number of an IfcSurfaceStyle, or of an IfcIndexedColourMap and a place in its colours. 0 for none.
struct Paint {
    uint64_t record = 0;
    size_t colour = 0;
    auto operator<=>(const Paint&) const = default;
};

struct Face {
    Loop corners;
    /// Whether it may be part of a curved surface, and so share normals with its neighbours.
    bool smooth = false;
    Paint paint;
};
/// It need not be closed.
using Solid = std::vector<Face>;

/// Adds faces that cover a region, and face as its outline does.
void addRegion(Solid& solid, const Region& region, bool smooth = false);

/// The skin over sections whose loops have equally many points, from each to the next. `capped` closes both ends.
/// Loops are closed unless `open`. A closed result faces outwards.
Solid loft(const std::vector<Region>& sections, bool capped, bool open = false);
Solid prism(const Region& base, const Vec3& step);

Region transformed(Region region, const Mat4& matrix);
/// The faces keep facing outwards if `matrix` mirrors.
Solid transformed(Solid solid, const Mat4& matrix);
/// An open polyline in the XY plane, moved sideways.
Loop shiftedLeft(const Loop& line, double distance);

void append(Solid& solid, Solid more);
void turnOver(Solid& solid);
/// Turns a closed solid over if its volume is negative.
void faceOutwards(Solid& solid);

Box boxOf(std::span<const Vec3> points);
Box boxOf(const Solid& solid);

} // namespace scene::ifc
