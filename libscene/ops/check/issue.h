#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace scene {

enum class Severity : uint8_t { error, warning, info };

/// One finding about a file.
struct Issue {
    std::string code;
    Severity severity = Severity::error;
    /// A JSON pointer. Empty for the file as a whole.
    std::string pointer;
    std::string message;
    /// For a budget, by how much it is missed, in the budget's own unit.
    double excess = 0;
};

using Issues = std::vector<Issue>;

} // namespace scene
