#pragma once

#include "libscene/render/facet.h"

// Reading a material at one place: its factors, times its textures and the vertex colours.
namespace scene::render {

Finish finishAt(const Spot& spot);

/// How much of what lies behind a place it hides, by the material's alpha mode: a mask gives 0 or 1.
float alphaAt(const Paint& paint, const Place& place);

inline float alphaAt(const Spot& spot) {
    return alphaAt(*spot.facet->draw().paint, spot);
}

} // namespace scene::render
