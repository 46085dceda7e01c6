#pragma once

#include "libscene/mesh/solid.h"

#include <vector>

// Making solids from outlines.
namespace scene::ifc {

using csg::boxOf;
using csg::Face;
using csg::Loop;
/// The number of an IfcSurfaceStyle, or of an IfcIndexedColourMap and a place in its colours. 0 for none.
using csg::Solid;
using csg::Style;
/// A flat area: its outline, and then its holes.
using Region = std::vector<Loop>;

/// Adds faces that cover a region, and face as its outline does.
void addRegion(Solid& solid, const Region& region, bool smooth = false);

/// The skin over sections whose loops have equally many points, from each to the next. `capped` closes both ends.
/// Loops are closed unless `open`. A closed result faces outwards.
Solid loft(const std::vector<Region>& sections, bool capped, bool open = false);
Solid prism(const Region& base, const Vec3& step);

Region transformed(Region region, const Mat4& matrix);
/// An open polyline in the XY plane, moved sideways.
Loop shiftedLeft(const Loop& line, double distance);

} // namespace scene::ifc
