#include "formats/assimp/source.h"
#include "formats/common/lines.h"

#include <algorithm>
#include <array>

namespace scene::assimp {
namespace {

/// The next statement, without comment lines. `joined` holds it if it goes on after a backslash.
std::string_view nextStatement(Lines& lines, std::string& joined) {
    std::string_view line = lines.next();
    while (line.starts_with('#'))
        line = lines.next();
    if (!line.ends_with('\\'))
        return line;
    joined = line;
    while (joined.ends_with('\\')) {
        joined.back() = ' ';
        joined += lines.next();
    }
    return joined;
}

std::string_view withoutComment(std::string_view text) {
    return text.substr(0, text.find('#'));
}

/// After a position, three numbers are a colour. One is a weight, which only curves use.
void appendColor(std::string& text, std::string_view rest) {
    const std::array words{takeWord(rest), takeWord(rest), takeWord(rest)};
    if (!words.back().empty())
        for (const std::string_view word : words)
            text.append(" ").append(word);
}

} // namespace

Source inspectObj(const Bytes& bytes) {
    Source source{.srgbVertexColors = true};
    // Assimp refuses a file that is shorter than this line.
    std::string text = "# Wavefront OBJ file\n";
    text.reserve(bytes.size());
    Lines lines(asText(bytes));
    std::string joined;
    bool hasStatements = false;
    for (std::string_view rest; !(rest = nextStatement(lines, joined)).empty(); text += '\n') {
        const std::string_view keyword = takeWord(rest);
        hasStatements = true;
        text += keyword;
        if (keyword == "v") {
            rest = withoutComment(rest);
            appendStandIn(text, source.positions, lines.takePosition(rest));
            appendColor(text, rest);
        } else if (keyword == "o") {
            std::string name(trimmed(rest));
            std::ranges::replace(name, ' ', spaceInName);
            text += " " + name;
        } else {
            text += keyword == "f" ? withoutComment(rest) : rest;
        }
    }
    if (hasStatements && source.positions.empty())
        throw Error("not an OBJ file: it has no vertices");
    source.bytes = Bytes::owning(std::move(text));
    return source;
}

Bytes cleanMaterialLibrary(const Bytes& bytes) {
    std::string text;
    Lines lines(asText(bytes));
    for (std::string_view line; !(line = lines.next()).empty();) {
        std::string_view rest = line;
        const std::string_view keyword = takeWord(rest);
        // Tr is transparency, but MeshLab writes 1 for opaque, and nobody means "invisible" by it.
        if (keyword != "Tr" || !trimmed(rest).starts_with('1'))
            text.append(line).append("\n");
    }
    return Bytes::owning(std::move(text));
}

} // namespace scene::assimp
