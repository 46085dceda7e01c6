#pragma once

#include "libscene/render/fragments.h"

// Reading a material: its factors, times its textures and the vertex colours.
namespace scene::render {

MaterialInputs evaluateMaterial(const Fragments& fragments);

/// How much of what lies behind each point it hides, by the material's alpha mode: a mask gives 0 or 1.
Float4 alphaAt(const MaterialBinding& binding, const Interpolator& points);

} // namespace scene::render
