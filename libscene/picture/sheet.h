#pragma once

#include "libscene/picture/picture.h"

#include <string>

namespace scene {

struct SheetCell {
    /// It may be empty, which leaves a gap.
    Picture picture;
    std::string label;
};

/// The pictures in rows, as nearly square as they allow, each above its label. A label that is too long loses its
/// start. Throws Error if there are no pixels, or too many.
Picture contactSheet(std::span<const SheetCell> cells);

} // namespace scene
