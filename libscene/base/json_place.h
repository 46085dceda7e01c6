#pragma once

#include "libscene/base/json.h"

#include <algorithm>

namespace scene {

/// "line 3, column 14: ", if the error knows its place in `text`.
inline std::string placeOf(const JsonError& error, std::string_view text) {
    if (error.where < text.data() || error.where > text.data() + text.size())
        return {};
    const std::string_view before(text.data(), error.where);
    return fmt::format("line {}, column {}: ", std::count(before.begin(), before.end(), '\n') + 1,
                       before.size() - before.rfind('\n'));
}

} // namespace scene
