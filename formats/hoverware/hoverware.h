#pragma once

#include "formats/io/options.h"

// HoverWare object files in their text form.
namespace scene::hoverware {

/// Turns the left-handed scene into a right-handed one, with a node for each use of an object. hwFile takes any format
/// that `readScene` does. Notes name what was skipped. Throws Error with the line and column.
Scene read(const Bytes& bytes, const Path& path, const ReadOptions& options, Notes& notes);

} // namespace scene::hoverware
