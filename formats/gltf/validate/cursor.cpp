#include "formats/gltf/validate/cursor.h"

#include <cmath>

namespace scene::gltf::rules {

void Reporter::add(IssueCode code, fmt::format_args args) const {
    issues_.push_back(
        {std::string(code.row->name), code.row->severity, pointer_, fmt::vformat(code.row->message, args)});
}

std::string Cursor::pointer() const {
    if (parent_ == nullptr)
        return pointerOf(address_);
    std::string text = parent_->pointer() + '/';
    if (key_.data() == nullptr)
        return text + std::to_string(index_);
    for (const char c : key_)
        text += c == '~' ? "~0" : c == '/' ? "~1" : std::string(1, c);
    return text;
}

std::string Cursor::excerpt() const {
    constexpr size_t longest = 60;
    if (json_.isObject() || json_.isArray())
        return json_.isObject() ? "an object" : "an array";
    return fmt::format("{:.{}}{}", json_.text(), longest, json_.text().size() > longest ? "..." : "");
}

std::optional<size_t> wholeNumber(const Json& value) {
    const double number = value.number();
    if (!value.isNumber() || number < 0 || number != std::floor(number))
        return std::nullopt;
    return static_cast<size_t>(std::min(number, 0x1p53));
}

bool readNumbers(const Json& value, std::span<double> out) {
    if (lengthOf(value) != out.size())
        return false;
    double* next = out.data();
    for (const Json& element : value) {
        if (!element.isNumber())
            return false;
        *next++ = element.number();
    }
    return true;
}

} // namespace scene::gltf::rules
