#pragma once

#include "libscene/base/math.h"
#include "libscene/picture/picture.h"

#include <string_view>

// Text without a font file: letters of one width, drawn as strokes.
namespace scene {

/// The pixels from one letter to the next, when a line is `height` pixels high.
float letterWidth(float height);

/// Writes one line in `ink` on an opaque part of `picture`, from its top left `corner`. What is not printable ASCII is
/// drawn as a box.
void drawText(Picture& picture, std::string_view text, const Vec2f& corner, float height, Pixel ink);

struct Stroke {
    Vec2f from;
    Vec2f to;
};

/// The same line as straight strokes, from a top left corner at the origin, with y going down.
std::vector<Stroke> textStrokes(std::string_view text, float height);

} // namespace scene
