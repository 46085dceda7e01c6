#pragma once

#include "libscene/mesh/solid.h"

namespace scene::csg {

/// Makes corners that lie within `tolerance` the same, and gives each edge the corners that lie on it, so that faces
/// which were cut apart share whole edges again and no cracks show.
Solid stitched(Solid solid, double tolerance);

} // namespace scene::csg
