#include "formats/io/values.h"

#include "formats/io/lines.h"
#include "libscene/base/error.h"
#include "libscene/base/text.h"

#include <charconv>
#include <cmath>
#include <optional>

namespace scene {
namespace {

template <class Number, class... Base>
std::optional<Number> wholly(std::string_view text, Base... base) {
    Number number{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number, base...);
    return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

std::vector<double> exactly(std::string_view text, size_t count, std::string_view form) {
    std::vector<double> numbers = parseNumbers(text);
    if (numbers.size() != count)
        throw Error("expected {}, with a point for decimals, not '{}'", form, text);
    return numbers;
}

} // namespace

double parseNumber(std::string_view text) {
    const std::string_view digits = trimmed(text);
    const auto number = wholly<double>(digits.substr(digits.starts_with('+') ? 1 : 0));
    if (!number || !std::isfinite(*number))
        throw Error("expected a number such as 1.5, not '{}'", text);
    return *number;
}

uint32_t parseCount(std::string_view text) {
    const std::string digits = toLower(trimmed(text));
    const int base = digits.starts_with("0x") ? 16 : digits.starts_with("0b") ? 2 : 10;
    const auto count = wholly<uint32_t>(std::string_view(digits).substr(base == 10 ? 0 : 2), base);
    if (!count)
        throw Error("expected a whole number from 0 to {}, not '{}'", UINT32_MAX, text);
    return *count;
}

std::vector<double> parseNumbers(std::string_view text) {
    std::vector<double> numbers;
    for (size_t start = 0; start <= text.size();) {
        const size_t end = std::min(text.find(',', start), text.size());
        numbers.push_back(parseNumber(text.substr(start, end - start)));
        start = end + 1;
    }
    return numbers;
}

Vec2 parseVec2(std::string_view text) {
    const std::vector<double> numbers = exactly(text, 2, "X,Y");
    return {numbers[0], numbers[1]};
}

Vec3 parseVec3(std::string_view text) {
    const std::vector<double> numbers = exactly(text, 3, "X,Y,Z");
    return {numbers[0], numbers[1], numbers[2]};
}

Vec4 parseColor(std::string_view text) {
    std::string digits(text.substr(text.starts_with('#') ? 1 : 0));
    if (digits.size() == 6)
        digits += "ff";
    const auto bits = wholly<uint32_t>(digits, 16);
    if (digits.size() != 8 || !bits)
        throw Error("expected a colour as '#rrggbb' or '#rrggbbaa', not '{}'", text);
    const auto channel = [&](unsigned shift) { return (*bits >> shift & 255U) / 255.0; };
    return {linearFromSrgb(channel(24)), linearFromSrgb(channel(16)), linearFromSrgb(channel(8)), channel(0)};
}

} // namespace scene
