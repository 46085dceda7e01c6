#pragma once

#include "libscene/query/geometry.h"

// From a primitive's mode and indices to a plain list of points, lines or triangles.
namespace scene {

Topology topologyOf(PrimitiveMode mode);

/// Writes strips, fans and loops out as lists, and drops an incomplete last element.
Array<uint32_t> listElements(const Array<uint32_t>& run, PrimitiveMode mode);

/// The indices of a primitive that states none.
Array<uint32_t> countUpTo(size_t count);

} // namespace scene
