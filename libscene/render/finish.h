#pragma once

#include "libscene/render/spots.h"

// Reading a material: its factors, times its textures and the vertex colours.
namespace scene::render {

Finish finishAt(const Spots& spots);

/// How much of what lies behind each place it hides, by the material's alpha mode: a mask gives 0 or 1.
Float4 alphaAt(const Paint& paint, const Places& places);

} // namespace scene::render
