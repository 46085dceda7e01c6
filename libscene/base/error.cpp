#include "libscene/base/error.h"

#include <array>

namespace scene {

std::string_view nameOf(Code code) {
    constexpr auto names = std::to_array<std::string_view>(
        {"INVALID", "MISSING_FILE", "PAST_LIMIT", "SYSTEM_FAILURE", "CHECK_FAILED", "MISSING_LIBRARY", "LEFT_OUT",
         "APPROXIMATED", "ASSUMED", "KEPT", "NO_EFFECT", "OUTSIDE_FILE", "REMARK"});
    return names.at(static_cast<size_t>(code));
}

Diagnostic::Diagnostic(Code code, const At& place, std::string_view message)
    : code_(code), placeSize_(place.text.size()),
      line_(place.text.empty() ? std::string(message) : fmt::format("{}: {}", place.text, message)) {}

Diagnostic Diagnostic::within(std::string_view outer) const {
    return {code_, At("{}{}{}", outer, outer.empty() || place().empty() ? "" : ": ", place()), message()};
}

Diagnostic Diagnostic::under(std::string_view pointer) const {
    return {code_, At("{}{}", pointer, place()), message()};
}

Error::Error(const Diagnostic& diagnostic) : std::runtime_error(diagnostic.line()), diagnostic_(diagnostic) {}

void Notes::append(const Notes& others, std::string_view outer) {
    for (const Diagnostic& note : others)
        push_back(note.within(outer));
}

} // namespace scene
