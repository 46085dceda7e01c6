#pragma once

#include "libscene/render/draw_list.h"
#include "libscene/render/lights.h"

namespace scene::render {

/// If `lights` would overexpose much of what they shine on in this view, the lux that they typically send to `bounds`,
/// the scene's world box. The draws' images must be decoded.
std::optional<float> overexposingLux(std::span<const PunctualLight> lights, const Box& bounds,
                                     std::span<const Draw> draws, const View& view);

} // namespace scene::render
