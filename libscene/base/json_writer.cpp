#include "libscene/base/json_writer.h"

#include <simdjson.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace scene {
namespace {

bool isPlain(char c) {
    return static_cast<signed char>(c) >= ' ' && c != '"' && c != '\\';
}

/// Appends the first character of `text`, which is not plain. Returns how many bytes it took.
size_t appendSpecial(std::string& out, std::string_view text) {
    const auto lead = static_cast<unsigned char>(text.front());
    if (lead >= 0x80) {
        const std::string_view sequence = text.substr(0, lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2);
        const bool valid = simdjson::validate_utf8(sequence);
        out += valid ? sequence : "\xef\xbf\xbd";
        return valid ? sequence.size() : 1;
    }
    constexpr std::string_view digits = "0123456789abcdef";
    if (lead < ' ')
        out.append("\\u00").append({digits[lead / 16], digits[lead % 16]});
    else
        out.append({'\\', text.front()});
    return 1;
}

template <class Number>
std::string_view digitsOf(Number number, std::array<char, 32>& buffer) {
    return {buffer.data(), std::to_chars(buffer.data(), buffer.data() + buffer.size(), number).ptr};
}

} // namespace

void JsonWriter::separate() {
    if (out_.size() > start_ && out_.back() != '{' && out_.back() != '[' && out_.back() != ':')
        out_ += ',';
}

JsonWriter& JsonWriter::beginObject() {
    return raw("{");
}

JsonWriter& JsonWriter::endObject() {
    out_ += '}';
    return *this;
}

JsonWriter& JsonWriter::beginArray() {
    return raw("[");
}

JsonWriter& JsonWriter::endArray() {
    out_ += ']';
    return *this;
}

JsonWriter& JsonWriter::key(std::string_view name) {
    value(name);
    out_ += ':';
    return *this;
}

JsonWriter& JsonWriter::raw(std::string_view json) {
    separate();
    out_ += json;
    return *this;
}

JsonWriter& JsonWriter::value(std::string_view text) {
    separate();
    out_ += '"';
    while (!text.empty()) {
        const size_t plain = std::find_if_not(text.begin(), text.end(), isPlain) - text.begin();
        out_ += text.substr(0, plain);
        text.remove_prefix(plain);
        if (!text.empty())
            text.remove_prefix(appendSpecial(out_, text));
    }
    out_ += '"';
    return *this;
}

JsonWriter& JsonWriter::value(double number) {
    if (!std::isfinite(number))
        return null();
    // Whole numbers never get an exponent, which strict readers refuse for a count or an offset.
    if (std::abs(number) < 1e15 && number == static_cast<double>(static_cast<int64_t>(number)))
        return integer(static_cast<int64_t>(number));
    std::array<char, 32> buffer{};
    return raw(digitsOf(number, buffer));
}

JsonWriter& JsonWriter::value(std::span<const double> numbers) {
    beginArray();
    for (const double number : numbers)
        value(number);
    return endArray();
}

JsonWriter& JsonWriter::integer(int64_t number) {
    std::array<char, 32> buffer{};
    return raw(digitsOf(number, buffer));
}

} // namespace scene
