#pragma once

#include "formats/hoverware/objects.h"
#include "formats/io/options.h"

#include <deque>

namespace scene::hoverware {

/// A file with all that it includes. Objects may share children, and even form cycles.
struct Definitions {
    std::deque<Object> objects;
    std::vector<Object*> topLevel;
};

/// Throws Error with the line and column.
Definitions parse(std::string_view text, const Path& path, const ReadOptions& options, Notes& notes);

} // namespace scene::hoverware
