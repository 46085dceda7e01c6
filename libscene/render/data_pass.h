#pragma once

#include "libscene/render/draw_list.h"

namespace scene::render {

/// Draws depth, normals or ids: for each pixel's centre, those of the nearest surface that is not wholly transparent
/// there. Sets only `coveredPixels` of the stats.
Rendering drawData(std::span<const Draw> draws, const View& view, Pass pass, Pixel background);

} // namespace scene::render
