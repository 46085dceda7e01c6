#pragma once

#include <fmt/core.h>
// In earlier versions the lighter header has `format` too.
#if FMT_VERSION >= 110000
#include <fmt/format.h>
#endif

#include <cstdint>
#include <stdexcept>
#include <string>
#include <vector>

// Errors and notes. Both are data, which the caller prints.
namespace scene {

/// What kind of thing happened, for programs to go by.
enum class Code : uint8_t {
    /// The input or the request is wrong.
    invalid,
    missingFile,
    pastLimit,
    /// The system refused, or a helper program crashed.
    systemFailure,
    /// The input is valid, but a check on it failed or a search found nothing.
    checkFailed,

    /// A file that leaves no trace in the scene, such as a material library, could not be read.
    missingLibrary,
    /// Something in the input is not in the result.
    leftOut,
    /// Something is in the result only roughly.
    approximated,
    /// The input leaves a question open, and one answer was taken.
    assumed,
    /// Something stays that the request would have changed or removed.
    kept,
    /// A part of the request had no effect.
    noEffect,
    /// A file was read from outside the input's folder.
    outsideFile,
    remark
};

/// "MISSING_FILE", as reports spell it.
std::string_view nameOf(Code code);

/// Where in the input: a file, a line, a JSON pointer or an option.
struct At {
    At() = default;
    template <class... Args>
    explicit At(fmt::format_string<Args...> format, Args&&... args)
        : text(fmt::format(format, std::forward<Args>(args)...)) {}

    std::string text;
};

class Diagnostic {
public:
    /// The message gives the cause and, where there is one, the fix.
    Diagnostic(Code code, const At& place, std::string_view message);

    Code code() const { return code_; }
    /// Empty if it is about the whole input.
    std::string_view place() const { return std::string_view(line_).substr(0, placeSize_); }
    std::string_view message() const { return std::string_view(line_).substr(placeSize_ == 0 ? 0 : placeSize_ + 2); }
    /// The place and the message, on one line.
    const std::string& line() const { return line_; }
    operator const std::string&() const { return line_; }

    /// The same, seen from outside the file or part that `outer` names.
    Diagnostic within(std::string_view outer) const;
    /// The same, with its JSON pointer continuing `pointer`.
    Diagnostic under(std::string_view pointer) const;

    bool operator==(const Diagnostic&) const = default;

private:
    Code code_;
    size_t placeSize_;
    std::string line_;
};

/// Bad input, or a request that cannot be met. `what` is the diagnostic's line.
class Error : public std::runtime_error {
public:
    explicit Error(const Diagnostic& diagnostic);
    template <class... Args>
    Error(Code code, const At& place, fmt::format_string<Args...> format, Args&&... args)
        : Error(Diagnostic(code, place, fmt::format(format, std::forward<Args>(args)...))) {}
    template <class... Args>
    Error(Code code, fmt::format_string<Args...> format, Args&&... args)
        : Error(code, At(), format, std::forward<Args>(args)...) {}
    template <class... Args>
    Error(const At& place, fmt::format_string<Args...> format, Args&&... args)
        : Error(Code::invalid, place, format, std::forward<Args>(args)...) {}
    template <class... Args>
    explicit Error(fmt::format_string<Args...> format, Args&&... args)
        : Error(Code::invalid, At(), format, std::forward<Args>(args)...) {}

    const Diagnostic& diagnostic() const { return diagnostic_; }
    Error within(std::string_view outer) const { return Error(diagnostic_.within(outer)); }

private:
    Diagnostic diagnostic_;
};

/// An Error with `Code::checkFailed`.
class CheckFailed : public Error {
public:
    explicit CheckFailed(const Diagnostic& diagnostic) : Error(diagnostic) {}
    template <class... Args>
    explicit CheckFailed(fmt::format_string<Args...> format, Args&&... args)
        : Error(Code::checkFailed, format, std::forward<Args>(args)...) {}
};

/// What the user should know of a job that was done.
class Notes : public std::vector<Diagnostic> {
public:
    template <class... Args>
    void add(Code code, const At& place, fmt::format_string<Args...> format, Args&&... args) {
        emplace_back(code, place, fmt::format(format, std::forward<Args>(args)...));
    }
    template <class... Args>
    void add(Code code, fmt::format_string<Args...> format, Args&&... args) {
        add(code, At(), format, std::forward<Args>(args)...);
    }
    /// `outer` names the file or part that they are about, if it is another.
    void append(const Notes& others, std::string_view outer = {});
};

} // namespace scene
