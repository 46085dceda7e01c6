#include "formats/assimp/source.h"
#include "formats/common/lines.h"

#include <algorithm>
#include <cstring>

namespace scene::assimp {
namespace {

constexpr size_t headerSize = 84;
constexpr size_t facetSize = 50;

/// A binary file's header may start with "solid" too, but its facet count holds bytes that text does not.
bool isText(std::string_view content) {
    const std::string_view start = withoutBom(content).substr(0, 2 * headerSize);
    return toLower(trimmed(start)).starts_with("solid") && start.find('\0') == std::string_view::npos;
}

Bytes withoutTrailer(const Bytes& bytes) {
    uint32_t facets = 0;
    if (bytes.size() < headerSize)
        throw Error("not an STL file, or cut short in its header");
    std::memcpy(&facets, bytes.data() + headerSize - sizeof facets, sizeof facets);
    if (facets > (bytes.size() - headerSize) / facetSize)
        throw Error("not an STL file, or cut short: it states {} triangles and has room for {}", facets,
                    (bytes.size() - headerSize) / facetSize);
    return facets == 0 ? Bytes() : bytes.slice(0, headerSize + facets * facetSize);
}

Bytes rewriteText(std::string_view content, std::vector<Vec3>& positions) {
    std::string text;
    std::string keyword;
    Lines lines(content);
    for (std::string_view rest; !(rest = lines.next()).empty();) {
        keyword = toLower(takeWord(rest));
        if (keyword == "end")
            keyword += toLower(takeWord(rest));
        if (keyword == "vertex") {
            text += positions.size() % 3 == 0 ? "facet normal 0 0 0\nvertex" : "vertex";
            appendStandIn(text, positions, lines.takePosition(rest));
            text += '\n';
        } else if (keyword == "solid" || keyword == "endsolid") {
            std::string name(trimmed(rest));
            std::ranges::replace(name, ' ', spaceInName);
            text += fmt::format("{} {}\n", keyword, name);
        }
    }
    if (keyword != "endsolid")
        throw Error("the file is cut short: 'endsolid' is missing");
    return Bytes::owning(std::move(text));
}

} // namespace

Source inspectStl(const Bytes& bytes) {
    Source source{.srgbVertexColors = true, .flatNormals = true};
    source.bytes = isText(asText(bytes)) ? rewriteText(asText(bytes), source.positions) : withoutTrailer(bytes);
    return source;
}

} // namespace scene::assimp
