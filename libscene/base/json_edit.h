#pragma once

#include "libscene/base/json.h"

#include <span>

// Edits to JSON text that leave the rest of it as it was written.
namespace scene {

/// `object` (empty text counts as `{}`) with the member at `path` set to the JSON `value`, and the objects on the way
/// made. An empty `value` removes the member, and the objects on the way that this empties. Throws Error if something
/// on the way is not an object.
std::string withMember(std::string_view object, std::span<const std::string_view> path, std::string_view value);
std::string withMember(std::string_view object, std::string_view key, std::string_view value);

/// `source` with the changes that lead from `before` to `after`, object by object. What neither of them mentions stays,
/// unless its object goes. An object whose name is in `containers` goes only once it is empty.
std::string applyChanges(std::string_view source, std::string_view before, std::string_view after,
                         std::span<const std::string_view> containers = {});

/// Compact text that is the same for equal values: members are sorted, and numbers and strings have one spelling.
std::string canonicalJson(const Json& value);

} // namespace scene
