#pragma once

#include "libscene/core/math.h"

#include <span>
#include <string>
#include <string_view>
#include <vector>

// Text for people, in which a scene's names stay text.
namespace scene::cli {

/// With control characters written as escapes.
std::string printable(std::string_view text);
/// `1,234,567`.
std::string grouped(uint64_t count);
/// `1 node`, `2,000 nodes`. `plural` defaults to the noun and an s.
std::string counted(uint64_t count, std::string_view noun, std::string_view plural = {});
/// `1.5,0,-2`, as options take it, to a tenth of a millimetre or six digits, whichever is finer.
std::string vectorText(const Vec3& vector);

/// Quoted as needed. Text that a spreadsheet would run as a formula gets an apostrophe.
std::string csvCell(std::string_view text);
/// One line of such cells.
std::string csvRow(std::span<const std::string> cells);

/// Aligned columns under the first row, escaped with `printable`. Columns of numbers align to the right.
std::string alignedTable(const std::vector<std::vector<std::string>>& rows);

} // namespace scene::cli
