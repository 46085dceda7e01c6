#pragma once

#include "formats/ifc/curves.h"

namespace scene::ifc {

/// Adds an IfcFace: flat, or a part of a curved surface.
void addFace(Solid& solid, const Value& face, const Units& units);

/// Adds the whole of an IfcBSplineSurfaceWithKnots or an IfcSphere.
void addSurface(Solid& solid, const Value& surface, const Units& units);

} // namespace scene::ifc
