#include "formats/ply/rows.h"

#include "formats/io/file.h"
#include "libscene/base/error.h"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>

namespace scene::ply {
namespace {

[[noreturn]] void throwCutShort() {
    throw Error("the file is cut short: it holds less than its header states");
}

Type typeNamed(std::string_view name) {
    // Each type by its older name, and then by its newer one.
    static constexpr auto names =
        std::to_array<std::string_view>({"char", "uchar", "short", "ushort", "int", "uint", "float", "double", "int8",
                                         "uint8", "int16", "uint16", "int32", "uint32", "float32", "float64"});
    const auto* found = std::ranges::find(names, name);
    if (found == names.end())
        throw Error("the header has the unknown type '{}'", name.substr(0, 40));
    return static_cast<Type>(static_cast<size_t>(found - names.begin()) % (names.size() / 2));
}

Field fieldOf(std::string_view words) {
    Field field;
    std::string_view type = takeWord(words);
    if (type == "list") {
        field.countType = typeNamed(takeWord(words));
        type = takeWord(words);
    }
    field.type = typeNamed(type);
    field.name = takeWord(words);
    return field;
}

} // namespace

Rows::Rows(std::string_view content) : lines_(content) {
    if (toLower(lines_.next()) != "ply")
        throw Error("not a PLY file: it does not start with 'ply'");
    for (std::string_view words; (words = lines_.next()) != "end_header";) {
        const std::string_view keyword = takeWord(words);
        if (keyword.empty())
            throw Error("the file is cut short: 'end_header' is missing");
        if (keyword == "format") {
            const std::string_view encoding = takeWord(words);
            text_ = encoding == "ascii";
            bigEndian_ = encoding == "binary_big_endian";
            if (!text_ && !bigEndian_ && encoding != "binary_little_endian")
                throw Error("the header has the unknown format '{}'", encoding.substr(0, 40));
        } else if (keyword == "element") {
            addElement(words, content.size());
        } else if (keyword == "property" && !elements_.empty()) {
            elements_.back().fields.push_back(fieldOf(words));
        } else if (keyword == "comment" && takeWord(words) == "TextureFile") {
            textures_.emplace_back(trimmed(words));
        }
    }
    std::erase_if(elements_, [](const Element& element) {
        return element.count == 0 || (element.fields.empty() && element.name != "vertex" && element.name != "face");
    });
    rest_ = lines_.rest();
}

void Rows::addElement(std::string_view words, size_t fileSize) {
    const std::string_view name = takeWord(words);
    const double count = lines_.number(takeWord(words));
    if (count < 0 || count > static_cast<double>(fileSize))
        throwCutShort();
    elements_.push_back({name, static_cast<size_t>(count)});
}

void Rows::startRow() {
    if (text_ && (rest_ = lines_.next()).empty())
        throwCutShort();
}

template <class T>
double Rows::binary() {
    std::array<char, sizeof(T)> bytes{};
    if (rest_.size() < bytes.size())
        throwCutShort();
    std::copy_n(rest_.begin(), bytes.size(), bytes.begin());
    rest_.remove_prefix(bytes.size());
    if (bigEndian_)
        std::ranges::reverse(bytes);
    return static_cast<double>(std::bit_cast<T>(bytes));
}

double Rows::number(Type type) {
    if (text_) {
        // Scanners write this for what they did not measure.
        const std::string_view word = takeWord(rest_);
        const auto holds = [&](std::string_view part) { return toLower(word).find(part) != std::string::npos; };
        const bool isMissing = std::ranges::any_of(word, [](char c) { return c == 'n' || c == 'N'; }) &&
                               (holds("nan") || holds("inf") || holds("#ind"));
        return isMissing ? std::numeric_limits<double>::quiet_NaN() : lines_.number(word);
    }
    switch (type) {
        case Type::i8: return binary<int8_t>();
        case Type::u8: return binary<uint8_t>();
        case Type::i16: return binary<int16_t>();
        case Type::u16: return binary<uint16_t>();
        case Type::i32: return binary<int32_t>();
        case Type::u32: return binary<uint32_t>();
        case Type::f32: return binary<float>();
        default: return binary<double>();
    }
}

void Rows::list(const Field& field, std::vector<double>& values) {
    values.clear();
    for (const double count = number(field.countType.value_or(Type::u8)); static_cast<double>(values.size()) < count;)
        values.push_back(number(field.type));
}

} // namespace scene::ply
