#pragma once

#include "libscene/base/math.h"

#include <string_view>
#include <vector>

// Values as people type them, after an option or in a rule file. The parsers ignore the locale, and throw Error with
// what they expected.
namespace scene {

double parseNumber(std::string_view text);
/// Decimal, 0x hexadecimal or 0b binary.
uint32_t parseCount(std::string_view text);
/// Any number of them, separated by commas.
std::vector<double> parseNumbers(std::string_view text);
Vec2 parseVec2(std::string_view text);
Vec3 parseVec3(std::string_view text);
/// sRGB `#rrggbb[aa]`, as linear RGB and alpha.
Vec4 parseColor(std::string_view text);

} // namespace scene
