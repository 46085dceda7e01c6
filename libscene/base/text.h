#pragma once

#include "libscene/base/math.h"

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

// Plain text, and the parts that messages are made of.
namespace scene {

/// Text without its byte order mark.
std::string_view withoutBom(std::string_view text);
/// Only the letters A to Z change.
std::string toLower(std::string_view text);

/// `1,234,567`.
std::string grouped(uint64_t count);
/// `1 node`, `2,000 nodes`. `plural` defaults to the noun and an s.
std::string counted(uint64_t count, std::string_view noun, std::string_view plural = {});
/// `1.5,0,-2`, as options take it, to a tenth of a millimetre or six digits, whichever is finer.
std::string vectorText(const Vec3& vector);
/// " and 3 more", or nothing if `count` is zero.
std::string andMore(size_t count);

/// "; did you mean 'a' or 'b'?" with those of `names` that are close to `typed`, or nothing if none is.
std::string suggestion(std::string_view typed, std::span<const std::string_view> names);

} // namespace scene
