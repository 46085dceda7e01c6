#pragma once

#include "libscene/render/draw_list.h"
#include "libscene/render/lamps.h"

namespace scene::render {

/// If `lamps` would bleach much of what they shine on in this view, the lux that they typically send to `bounds`, the
/// scene's world box. The draws' images must be decoded.
std::optional<float> blindingLux(std::span<const Lamp> lamps, const Box& bounds, std::span<const Draw> draws,
                                 const View& view);

} // namespace scene::render
