#include "formats/table/csv.h"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace scene::csv {
namespace {

constexpr size_t none = std::string_view::npos;

bool isBlank(char letter) {
    return letter == ' ' || letter == '\t';
}

std::string_view trimmed(std::string_view text) {
    while (!text.empty() && isBlank(text.front()))
        text.remove_prefix(1);
    while (!text.empty() && isBlank(text.back()))
        text.remove_suffix(1);
    return text;
}

/// The place of the quote that closes the one at `start`; or `start`, if none does.
size_t closingQuote(std::string_view text, size_t start) {
    size_t end = text.find('"', start + 1);
    while (end != none && text.substr(end).starts_with("\"\""))
        end = text.find('"', end + 2);
    return end == none ? start : end;
}

std::optional<double> plainNumber(std::string_view text) {
    double value = 0;
    const auto parsed = std::from_chars(text.data(), text.data() + text.size(), value);
    const bool whole = parsed.ec == std::errc() && parsed.ptr == text.data() + text.size();
    return whole && std::isfinite(value) ? std::optional(value) : std::nullopt;
}

void replaceAll(std::string& text, std::string_view from, std::string_view to) {
    std::string result;
    size_t start = 0;
    for (size_t found = 0; (found = text.find(from, start)) != none; start = found + from.size())
        result.append(text, start, found - start).append(to);
    text = result.append(text, start);
}

/// Takes out the marks between thousands, which three digits must follow.
std::string ungrouped(std::string_view number, char mark) {
    std::string digits;
    for (size_t at = 0; at < number.size(); ++at) {
        const bool groups = number[at] == ' ' || number[at] == '\'' || number[at] == (mark == ',' ? '.' : ',');
        const bool beforeThree = std::min(number.find_first_not_of("0123456789", at + 1), number.size()) == at + 4;
        if (!groups || !beforeThree || at == 0)
            digits += number[at] == mark ? '.' : number[at];
    }
    return digits;
}

} // namespace

std::vector<std::string_view> splitRows(std::string_view text) {
    std::vector<std::string_view> rows;
    for (size_t start = 0, end = 0; start < text.size(); start = ++end) {
        for (; end < text.size() && text[end] != '\n' && text[end] != '\r'; ++end)
            if (text[end] == '"' && (end == start || std::string_view(",;\t|").find(text[end - 1]) != none))
                end = closingQuote(text, end);
        const std::string_view row = text.substr(start, end - start);
        if (row.find_first_not_of(",;| \t\"\x1a") != none)
            rows.push_back(row);
    }
    return rows;
}

void splitCells(std::string_view row, char separator, std::vector<std::string_view>& cells) {
    cells.clear();
    if (separator == ' ')
        row = trimmed(row);
    for (size_t start = 0, end = 0; end != none; start = end + 1) {
        start = std::min(row.find_first_not_of(' ', start), row.size());
        end = row.find(separator, row.substr(start).starts_with('"') ? closingQuote(row, start) : start);
        cells.push_back(trimmed(row.substr(start, end - start)));
    }
}

std::string unquote(std::string_view cell) {
    if (cell.size() < 2 || cell.front() != '"' || cell.back() != '"')
        return std::string(cell);
    std::string text(cell.substr(1, cell.size() - 2));
    replaceAll(text, "\"\"", "\"");
    return text;
}

char evidentMark(std::string_view number) {
    const size_t last = number.find_last_of(".,");
    if (last == none)
        return 0;
    const size_t first = number.find_first_of(".,");
    if (first != last && number[first] == number[last])
        return number[last] == '.' ? ',' : '.';
    const size_t start = number.find_first_not_of("+- ");
    const bool couldGroup = first == last && number.size() == last + 4 && last > start && last <= start + 3 &&
                            number[start] != '0' && number.find_first_of("eE") == none;
    return couldGroup ? '\0' : number[last];
}

std::optional<double> parseNumber(std::string_view number, char mark) {
    if (const std::optional<double> plain = mark == '.' ? plainNumber(number) : std::nullopt)
        return plain;
    std::string text = unquote(number);
    replaceAll(text, "\u2212", "-");
    for (const std::string_view space : {"\u00a0", "\u202f", "\u2019"})
        replaceAll(text, space, " ");
    number = trimmed(text);
    number.remove_prefix(number.starts_with('+') ? 1 : 0);
    if (const char evident = evidentMark(number))
        mark = evident;
    if (mark == 0 && number.find_first_of(".,") != none)
        return std::nullopt;
    return plainNumber(ungrouped(number, mark));
}

bool looksNumeric(std::string cell) {
    std::erase(cell, ',');
    double number = 0;
    const auto [end, error] = std::from_chars(cell.data(), cell.data() + cell.size(), number);
    return error == std::errc() && end == cell.data() + cell.size();
}

} // namespace scene::csv

namespace scene {

std::string csvCell(std::string_view text) {
    std::string cell = text.find_first_of("=+-@\t\r") == 0 && !csv::looksNumeric(std::string(text)) ? "'" : "";
    if (text.find_first_of(",;\"\r\n\t") == std::string_view::npos)
        return cell.append(text);
    for (const char c : text)
        cell.append(c == '"' ? 2 : 1, c);
    return '"' + cell + '"';
}

std::string csvRow(std::span<const std::string> cells) {
    std::string row;
    for (const std::string& cell : cells)
        row.append(&cell == cells.data() ? "" : ",").append(csvCell(cell));
    return row + '\n';
}

} // namespace scene
