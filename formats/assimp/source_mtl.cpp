#include "formats/assimp/source.h"
#include "formats/common/lines.h"

#include <algorithm>
#include <array>

namespace scene::assimp {
namespace {

bool isNumber(std::string_view word) {
    return !word.empty() && word.find_first_not_of("+-.0123456789eE") == std::string_view::npos;
}

/// Takes up to three numbers off `rest`. The first two replace those of `values`.
Vec2 takeNumbers(const Lines& lines, std::string_view& rest, Vec2 values) {
    std::string_view after = rest;
    for (int index = 0; index < 3; ++index, rest = after) {
        const std::string_view word = takeWord(after);
        if (!isNumber(word))
            break;
        if (index < 2)
            values[index] = lines.number(word);
    }
    return values;
}

struct Map {
    std::string_view file;
    std::optional<MapLayout> layout;
    bool clamps = false;
};

/// Options come first, and the rest of the line is the file.
Map readMap(const Lines& lines, std::string_view rest) {
    constexpr std::array<std::string_view, 7> takeOneWord{"-blendu", "-blendv",  "-cc",        "-clamp",
                                                          "-type",   "-imfchan", "-colorspace"};
    Map map;
    for (std::string_view after = rest, option; (option = takeWord(after)).starts_with('-') && !after.empty();
         rest = after) {
        if (std::ranges::count(takeOneWord, option) > 0) {
            map.clamps = (takeWord(after) == "on" && option == "-clamp") || map.clamps;
        } else if (option == "-o" || option == "-s") {
            MapLayout& layout = map.layout.emplace(map.layout.value_or(MapLayout()));
            Vec2& values = option == "-o" ? layout.offset : layout.scale;
            values = takeNumbers(lines, after, values);
        } else {
            takeNumbers(lines, after, Vec2(0));
        }
    }
    map.file = unquoted(trimmed(rest));
    return map;
}

} // namespace

Bytes cleanMaterialLibrary(const Bytes& bytes, MapLayouts& layouts) {
    std::string text;
    std::string material;
    Lines lines(asText(bytes));
    for (std::string_view line; !(line = lines.next()).empty();) {
        std::string_view rest = line;
        const std::string_view keyword = takeWord(rest);
        const std::string lower = toLower(keyword);
        rest = trimmed(rest);
        if (lower == "newmtl")
            material = rest;
        if (lower.starts_with("map_") || lower == "bump" || lower == "norm" || lower == "disp") {
            const Map map = readMap(lines, rest);
            if (map.layout)
                layouts[{material, std::string(map.file)}] = *map.layout;
            if (!map.file.empty())
                text += fmt::format("{} {}{}\n", keyword, map.clamps ? "-clamp on " : "", map.file);
        } else if (keyword == "d" && rest.starts_with("-halo")) {
            takeWord(rest);
            text += fmt::format("d{}\n", rest);
        } else if (std::string_view others = rest; keyword.starts_with('K') && takeWord(others) == rest) {
            // One number is a grey.
            text += fmt::format("{0} {1} {1} {1}\n", keyword, rest);
        } else if (keyword != "Tr" || !rest.starts_with('1')) {
            // Tr is transparency, but MeshLab writes 1 for opaque, and nobody means "invisible" by it.
            text.append(line).append("\n");
        }
    }
    return Bytes::owning(std::move(text));
}

} // namespace scene::assimp
