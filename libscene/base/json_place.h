#pragma once

#include "libscene/base/json.h"

#include <algorithm>

namespace scene {

/// The error at "line 3, column 14", if it knows its place in `text`.
inline Error located(const JsonError& error, std::string_view text) {
    if (error.where < text.data() || error.where > text.data() + text.size())
        return Error(error.diagnostic());
    const std::string_view before(text.data(), error.where);
    return error.within(fmt::format("line {}, column {}", std::count(before.begin(), before.end(), '\n') + 1,
                                    before.size() - before.rfind('\n')));
}

} // namespace scene
