#pragma once

#include <cstdint>
#include <string>
#include <string_view>

// Messages on stderr. `warn` and `detail` are declared in job.h.
namespace scene::cli {

enum class Verbosity : uint8_t { quiet, normal, verbose };

/// Every message from now on starts with the tool's name.
void startLog(const std::string& tool, Verbosity verbosity = Verbosity::normal);

/// Shown at any verbosity.
void logError(std::string_view message);

/// Lines of a summary as they are, unless `-q`.
void logSummary(std::string_view lines);

/// At a terminal, one line that the next message replaces.
void logProgress(size_t done, size_t total);

} // namespace scene::cli
