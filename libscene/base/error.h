#pragma once

#include <fmt/core.h>
// In earlier versions the lighter header has `format` too.
#if FMT_VERSION >= 110000
#include <fmt/format.h>
#endif

#include <stdexcept>
#include <string>
#include <vector>

namespace scene {

/// Bad input, or a request that cannot be met. One line: the place, the cause and, where there is one, the fix.
class Error : public std::runtime_error {
public:
    template <class... Args>
    explicit Error(fmt::format_string<Args...> format, Args&&... args)
        : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

/// The input is sound, but a check on it failed or a search found nothing.
class CheckFailed : public Error {
public:
    using Error::Error;
};

/// Warnings are data, which the caller prints: one line each.
using Notes = std::vector<std::string>;

} // namespace scene
