#pragma once

#include "libscene/base/error.h"

#include <optional>
#include <string_view>

// A file such as a material library leaves no trace in the scene when it cannot be read. Only a note tells of it, which
// readers make and checks recognise here.
namespace scene {

inline constexpr std::string_view missingFileLead = "read without a file that it names: ";

inline std::string missingFileNote(const Error& cause) {
    return std::string(missingFileLead) + cause.what();
}

/// Nothing for any other note.
inline std::optional<std::string> missingFileCause(std::string_view note) {
    return note.starts_with(missingFileLead) ? std::optional(std::string(note.substr(missingFileLead.size())))
                                             : std::nullopt;
}

} // namespace scene
