#include "formats/assimp/lines.h"
#include "formats/assimp/source.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

namespace scene::assimp {
namespace {

struct Field {
    /// 0 to 2 for x, y and z.
    std::optional<int> axis;
    /// For a list, the size of its count.
    size_t size = 0;
    bool list = false;
};

struct Element {
    std::string_view name;
    size_t count = 0;
    std::vector<Field> fields;

    size_t leastSize() const {
        size_t size = 0;
        for (const Field& field : fields)
            size += field.size;
        return size;
    }
    /// Whether each row has x, y and z at a fixed place, in fields of at least `size` bytes.
    bool hasPositions(size_t size) const {
        return name == "vertex" && std::ranges::none_of(fields, &Field::list) &&
               std::ranges::count_if(fields, [&](const Field& f) { return f.axis && f.size >= size; }) == 3;
    }
};

struct Header {
    std::string text;
    std::string_view encoding;
    std::vector<Element> elements;
};

size_t sizeOfType(std::string_view type) {
    if (type == "double" || type.ends_with("64"))
        return 8;
    if (type.ends_with("short") || type.ends_with("16"))
        return 2;
    return type.ends_with("char") || type.ends_with('8') ? 1 : 4;
}

Field readField(std::string_view rest) {
    const std::string_view type = takeWord(rest);
    const std::string_view next = takeWord(rest);
    if (type == "list")
        return {{}, sizeOfType(next), true};
    const bool isAxis = next == "x" || next == "y" || next == "z";
    return {isAxis ? std::optional(next[0] - 'x') : std::nullopt, sizeOfType(type)};
}

Header readHeader(Lines& lines) {
    if (toLower(lines.next()) != "ply")
        throw Error("not a PLY file: it does not start with 'ply'");
    Header header{"ply\n"};
    for (std::string_view line; (line = lines.next()) != "end_header";) {
        std::string_view rest = line;
        const std::string_view keyword = takeWord(rest);
        if (keyword.empty())
            throw Error("the file is cut short: 'end_header' is missing");
        if (keyword == "format")
            header.encoding = takeWord(rest);
        else if (keyword == "element")
            header.elements.push_back(
                {takeWord(rest), static_cast<size_t>(std::clamp(lines.number(takeWord(rest)), 0.0, 1e15))});
        else if (keyword == "property" && !header.elements.empty())
            header.elements.back().fields.push_back(readField(rest));
        else if (takeWord(rest) != "TextureFile")
            continue;
        header.text.append(line).append("\n");
    }
    return header;
}

[[noreturn]] void throwCutShort(const Element& element) {
    throw Error("the file is cut short: it states {} rows of '{}'", element.count, element.name);
}

void appendTextVertex(std::string& text, std::string_view row, const Element& element, const Lines& lines,
                      std::vector<Vec3>& positions) {
    const Vec3 standIn = standInFor(positions.size());
    Vec3& position = positions.emplace_back();
    for (const Field& field : element.fields) {
        const std::string_view word = takeWord(row);
        if (field.axis) {
            position[*field.axis] = lines.number(word);
            text += std::to_string(static_cast<uint32_t>(standIn[*field.axis]));
        } else {
            text += word;
        }
        text += ' ';
    }
}

void appendTextRows(std::string& text, const Header& header, Lines& lines, std::vector<Vec3>& positions) {
    for (const Element& element : header.elements) {
        const bool hasPositions = element.hasPositions(sizeof(float));
        for (size_t index = 0; index < element.count; ++index, text += '\n') {
            const std::string_view row = lines.next();
            if (row.empty())
                throwCutShort(element);
            if (hasPositions)
                appendTextVertex(text, row, element, lines, positions);
            else
                text += row;
        }
    }
}

/// Returns the double at `place`, and leaves `value` there.
double exchangeDouble(char* place, double value, bool bigEndian) {
    auto bytes = std::bit_cast<std::array<char, sizeof value>>(value);
    if (bigEndian)
        std::ranges::reverse(bytes);
    std::swap_ranges(bytes.begin(), bytes.end(), place);
    if (bigEndian)
        std::ranges::reverse(bytes);
    return std::bit_cast<double>(bytes);
}

void appendBinaryRows(std::string& text, const Header& header, std::string_view rows, std::vector<Vec3>& positions) {
    size_t room = rows.size();
    for (const Element& element : header.elements) {
        if (element.count > room / std::max<size_t>(element.leastSize(), 1))
            throwCutShort(element);
        room -= element.count * element.leastSize();
    }
    size_t place = text.size();
    text += rows;
    if (!header.elements.front().hasPositions(sizeof(double)))
        return;
    const bool bigEndian = header.encoding == "binary_big_endian";
    positions.resize(header.elements.front().count);
    for (size_t index = 0; index < positions.size(); ++index)
        for (const Field& field : header.elements.front().fields) {
            if (field.axis)
                positions[index][*field.axis] = exchangeDouble(&text[place], standInFor(index)[*field.axis], bigEndian);
            place += field.size;
        }
}

} // namespace

Source inspectPly(const Bytes& bytes) {
    Source source{.srgbVertexColors = true};
    Lines lines(asText(bytes));
    const Header header = readHeader(lines);
    if (std::ranges::all_of(header.elements, [](const Element& element) { return element.count == 0; }))
        return source;
    // After a bare line feed, Assimp 5.2 would drop a first byte of that value too.
    std::string text = header.text + "end_header\r\n";
    if (header.encoding == "ascii")
        appendTextRows(text, header, lines, source.positions);
    else
        appendBinaryRows(text, header, lines.rest(), source.positions);
    source.bytes = Bytes::owning(std::move(text));
    return source;
}

} // namespace scene::assimp
