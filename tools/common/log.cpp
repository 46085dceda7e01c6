#include "tools/common/log.h"

#include "tools/common/job.h"
#include "tools/common/text.h"

#include <spdlog/pattern_formatter.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include <unistd.h>

namespace scene::cli {
namespace {

bool atTerminal() {
    return ::isatty(STDERR_FILENO) != 0;
}

void emit(spdlog::level::level_enum level, std::string_view text) {
    spdlog::log(level, spdlog::string_view_t(text.data(), text.size()));
}

/// Wipes a progress line.
std::string_view lineStart() {
    const char* noColor = std::getenv("NO_COLOR"); // NOLINT(concurrency-mt-unsafe)
    if (!atTerminal())
        return "";
    return noColor != nullptr && *noColor != '\0' ? "\r" : "\r\x1b[K";
}

void emitLine(spdlog::level::level_enum level, std::string_view message) {
    emit(level, fmt::format("{}{}: {}\n", lineStart(), spdlog::default_logger_raw()->name(), printable(message)));
}

} // namespace

void startLog(const std::string& tool, Verbosity verbosity) {
    const auto logger = std::make_shared<spdlog::logger>(tool, std::make_shared<spdlog::sinks::stderr_sink_mt>());
    logger->set_formatter(std::make_unique<spdlog::pattern_formatter>("%v", spdlog::pattern_time_type::utc, ""));
    constexpr std::array levels{spdlog::level::err, spdlog::level::info, spdlog::level::debug};
    logger->set_level(levels[static_cast<size_t>(verbosity)]);
    spdlog::set_default_logger(logger);
}

void logError(std::string_view message) {
    emitLine(spdlog::level::err, message);
}

void warn(std::string_view message) {
    emitLine(spdlog::level::warn, message);
}

void warnAbout(const Path& input, const Notes& notes) {
    for (const Diagnostic& note : notes)
        warn(note.within(input == "-" ? "stdin" : input.native()).line());
}

void detail(std::string_view message) {
    emitLine(spdlog::level::debug, message);
}

void logSummary(std::string_view lines) {
    if (!lines.empty())
        emit(spdlog::level::info, fmt::format("{}{}{}", lineStart(), lines, lines.ends_with('\n') ? "" : "\n"));
}

void logProgress(size_t done, size_t total) {
    constexpr size_t width = 20;
    if (atTerminal())
        emit(spdlog::level::info,
             fmt::format("\r[{:<{}}] {}/{}", std::string(done * width / total, '#'), width, done, total));
}

} // namespace scene::cli
