#include "formats/io/lines.h"

#include "formats/io/file.h"
#include "libscene/base/error.h"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace scene {
namespace {

/// `find` is several times as fast as a loop. It gets a little at a time, since the text may lack one of the line ends.
std::string_view firstLine(std::string_view text) {
    constexpr size_t step = 256;
    for (size_t start = 0; start < text.size(); start += step) {
        std::string_view part = text.substr(start, step);
        part = part.substr(0, part.find('\n'));
        part = part.substr(0, part.find('\r'));
        if (part.size() < step)
            return text.substr(0, start + part.size());
    }
    return text;
}

/// Without a byte order mark, it shows in every other byte being zero.
bool isUtf16(std::string_view text) {
    const auto startsWithZeroAt = [&](size_t zero) {
        return text.size() >= 4 && text[zero] == 0 && text[zero + 2] == 0 && text[1 - zero] != 0 && text[3 - zero] != 0;
    };
    return text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF") || startsWithZeroAt(0) || startsWithZeroAt(1);
}

} // namespace

std::string_view trimmed(std::string_view text) {
    while (!text.empty() && isSpace(text.back()))
        text.remove_suffix(1);
    skipSpace(text);
    return text;
}

std::string_view unquoted(std::string_view text) {
    return text.size() >= 2 && text.starts_with('"') && text.ends_with('"') ? text.substr(1, text.size() - 2) : text;
}

std::string_view takeWord(std::string_view& text) {
    skipSpace(text);
    const std::string_view word(text.begin(), std::ranges::find_if(text, isSpace));
    text.remove_prefix(word.size());
    return word;
}

Lines::Lines(std::string_view text) : rest_(withoutBom(text)) {
    if (isUtf16(text))
        throw Error("the text is UTF-16; save it as UTF-8");
}

std::string_view Lines::next() {
    std::string_view line;
    while (line.empty() && !rest_.empty()) {
        line = firstLine(rest_);
        rest_.remove_prefix(line.size());
        rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : std::min<size_t>(1, rest_.size()));
        line = trimmed(line);
        ++line_;
    }
    return line;
}

double Lines::number(std::string_view word) const {
    const std::string_view digits = word.substr(word.starts_with('+') ? 1 : 0);
    double value = 0;
    const auto parsed = std::from_chars(digits.begin(), digits.end(), value);
    if (word.empty())
        throw Error(At("line {}", line_), "a number is missing");
    if (parsed.ec != std::errc() || parsed.ptr != digits.end() || !std::isfinite(value))
        throw Error(At("line {}", line_), "'{}' is not a finite number with a decimal point", word.substr(0, 40));
    return value;
}

Vec3 Lines::takePosition(std::string_view& text) const {
    return {number(takeWord(text)), number(takeWord(text)), number(takeWord(text))};
}

} // namespace scene
