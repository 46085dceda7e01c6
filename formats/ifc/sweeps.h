#pragma once

#include "formats/ifc/profiles.h"

namespace scene::ifc {

/// Each takes the IFC solid or surface of that name, tapered or not.
Solid extruded(const Value& record, const Units& units);
Solid revolved(const Value& record, const Units& units);
Solid sweptDisk(const Value& record, const Units& units);
/// An area along a curve, kept upright by a fixed direction or by a surface.
Solid sweptArea(const Value& record, const Units& units);

/// Copies of `region` as it turns about the Z axis of `axis`, first to last. A full turn ends with the first again.
/// With 0 `steps`, it takes as many as it needs.
std::vector<Region> turned(const Region& region, const Mat4& axis, double angle, const Units& units, size_t steps = 0);

} // namespace scene::ifc
