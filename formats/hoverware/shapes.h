#pragma once

#include "formats/hoverware/objects.h"
#include "libscene/edit/build.h"

namespace scene::hoverware {

/// A shape's triangles in the file's space, with v running upwards. Nothing if its data does not make up a shape.
/// Throws Error if it has more than `mostVertices`.
std::optional<Vertices> tessellate(Class kind, const Form& form, size_t mostVertices);

} // namespace scene::hoverware
