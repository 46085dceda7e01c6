#pragma once

#include "libscene/base/json.h"

#include <span>

namespace scene {

/// The values of some neighbouring `JsonOutline::elements`, at least one, as an array. Throws JsonError.
inline const Json& parseElements(JsonParser& parser, std::span<const std::string_view> texts) {
    const Json& list = parser.parseList({texts.front().data(), texts.back().data() + texts.back().size()});
    if (list.size() != texts.size())
        throw JsonError(texts.front().data(), "a comma or a bracket is out of place");
    return list;
}

} // namespace scene
