#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace scene {

/// Quoted as needed. Text that a spreadsheet would run as a formula gets an apostrophe.
std::string csvCell(std::string_view text);
/// One line of such cells.
std::string csvRow(std::span<const std::string> cells);

} // namespace scene

// The syntax of CSV, and of the numbers in it.
namespace scene::csv {

/// The lines that hold anything but separators. A line break within quotes does not end one.
std::vector<std::string_view> splitRows(std::string_view text);

/// Cells without the spaces around them, but with their quotes. A space as the separator stands for any run of them.
void splitCells(std::string_view row, char separator, std::vector<std::string_view>& cells);

std::string unquote(std::string_view cell);

/// Whether a spreadsheet takes it as a number, with or without commas between the thousands.
bool looksNumeric(std::string cell);

/// The decimal mark that a number shows beyond doubt: a point or a comma, or zero for 12, 1,234 and 1.234.
char evidentMark(std::string_view number);

/// `mark` settles what 1,234 and 1.234 mean; if it is zero, they are not numbers.
std::optional<double> parseNumber(std::string_view number, char mark);

} // namespace scene::csv
