#pragma once

#include "libscene/core/math.h"
#include "libscene/render/picture.h"

#include <string_view>

// Text without a font file: letters of one width, drawn as strokes.
namespace scene {

/// The pixels from one letter to the next, when a line is `height` pixels high.
float letterWidth(float height);

/// Writes one line in `ink` on an opaque part of `picture`, from its top left `corner`. What is not printable ASCII is
/// drawn as a box.
void drawText(Picture& picture, std::string_view text, const Vec2f& corner, float height, Pixel ink);

} // namespace scene
