#include "formats/conventions/color.h"
#include "formats/conventions/corners.h"
#include "formats/conventions/input.h"
#include "formats/io/lines.h"
#include "formats/stl/stl.h"

#include <array>

namespace scene::stl {
namespace {

constexpr size_t headerSize = 84;
constexpr size_t facetSize = 50;

struct Solid {
    std::string name;
    std::vector<Vec3> corners;
    /// None, or one for each corner.
    std::vector<Vec4f> colors;
};

/// A binary file's header may start with "solid" too, but its facet count holds bytes that text does not.
bool isText(std::string_view content) {
    const std::string_view start = withoutBom(content).substr(0, 2 * headerSize);
    return toLower(trimmed(start)).starts_with("solid") && start.find('\0') == std::string_view::npos &&
           (content.size() < headerSize ||
            content.size() != headerSize + facetSize * load<uint32_t>(content, headerSize - 4));
}

/// Materialise states the object's colour in the header, and clears the top bit of a facet that has its own, with red
/// in the lowest five bits. VisCAM sets that bit, and has blue there.
std::vector<Vec4f> colorsOf(std::string_view content, size_t facets) {
    const size_t mark = content.substr(0, headerSize - 8).find("COLOR=");
    const bool isMaterialise = mark != std::string_view::npos;
    const Vec4f plain = isMaterialise ? linearColor({Vec3(load<glm::u8vec3>(content, mark + 6)) / 255.0, 1}) : Vec4(1);
    std::vector<Vec4f> colors;
    for (size_t facet = 0; facet < facets; ++facet) {
        const auto bits = load<uint16_t>(content, headerSize + (facet + 1) * facetSize - 2);
        // Programs that know no colours leave zeros, also under such a header.
        if ((bits >> 15U != 0) == isMaterialise || (bits == 0 && colors.empty()))
            continue;
        const Vec3 rising = Vec3(bits & 31U, bits >> 5U & 31U, bits >> 10U & 31U) / 31.0;
        colors.resize(3 * facet, plain);
        colors.resize(3 * facet + 3, linearColor({isMaterialise ? rising : Vec3(rising.z, rising.y, rising.x), 1}));
    }
    if (!colors.empty() || plain != Vec4f(1))
        colors.resize(3 * facets, plain);
    return colors;
}

Solid readBinary(std::string_view content) {
    if (content.size() < headerSize)
        throw Error("not an STL file, or cut short in its header");
    const size_t room = (content.size() - headerSize) / facetSize;
    size_t facets = load<uint32_t>(content, headerSize - 4);
    if (facets > room)
        throw Error("not an STL file, or cut short: it states {} triangles and has room for {}", facets, room);
    // A program that writes to a pipe cannot go back to fill the count in.
    if (facets == 0 && content.size() == headerSize + room * facetSize)
        facets = room;
    Solid solid{.colors = colorsOf(content, facets)};
    solid.corners.reserve(3 * facets);
    for (size_t facet = 0; facet < facets; ++facet)
        for (const Vec3f& corner : load<std::array<Vec3f, 3>>(content, headerSize + facet * facetSize + sizeof(Vec3f)))
            solid.corners.emplace_back(corner);
    return solid;
}

std::vector<Solid> readText(std::string_view content) {
    std::vector<Solid> solids(1);
    std::string keyword;
    Lines lines(content);
    bool isOpen = false;
    for (std::string_view rest; !(rest = lines.next()).empty();)
        while (!(keyword = toLower(takeWord(rest))).empty()) {
            if (keyword == "end")
                keyword += toLower(takeWord(rest));
            if (keyword == "vertex") {
                solids.back().corners.push_back(lines.takePosition(rest));
                isOpen = true;
            } else if (keyword == "endloop" && solids.back().corners.size() % 3 != 0) {
                throw Error(At("line {}", lines.line()), "a facet must have three vertices");
            } else if (keyword == "solid" || keyword == "endsolid") {
                // A name takes the rest of its line, unless the facets are there too.
                const std::string_view name = rest.substr(0, rest.find("facet normal"));
                rest.remove_prefix(name.size());
                isOpen = keyword == "solid";
                if (isOpen)
                    solids.push_back({std::string(trimmed(name))});
            }
        }
    if (isOpen)
        throw Error("the file is cut short: 'endsolid' is missing");
    return solids;
}

} // namespace

Scene read(const Bytes& bytes, const Path& path, const ReadOptions& options, Notes& /*notes*/) {
    const std::string_view content = asText(bytes);
    std::vector<Solid> solids;
    if (isText(content))
        solids = readText(content);
    else
        solids.push_back(readBinary(content));
    const Mat3 sceneFromFile = sceneFromFileOf(options);
    Scene scene = emptyScene();
    MaterialId material;
    for (Solid& solid : solids) {
        solid.corners.resize(solid.corners.size() / 3 * 3);
        if (solid.corners.empty())
            continue;
        Box box;
        for (Vec3& corner : solid.corners) {
            corner = sceneFromFile * corner;
            if (!(glm::length(corner) < std::numeric_limits<float>::max()))
                throw Error("vertex {} is not finite", &corner - solid.corners.data());
            box.add(corner);
        }
        const Vec3 offset = offsetFor(box);
        Vertices loose{.colors = std::move(solid.colors)};
        loose.positions.reserve(solid.corners.size());
        // Adding zero makes -0 into 0, so that equal positions have equal bytes.
        for (const Vec3& corner : std::exchange(solid.corners, {}))
            loose.positions.emplace_back(corner - offset + 0.0);
        if (!material)
            material = scene.materials.add({.name = "DefaultMaterial", .metallic = 0});
        const MeshId mesh =
            scene.meshes.add({.name = solid.name, .primitives = {addPrimitive(scene, welded(loose), material)}});
        const std::string name = solid.name.empty() ? stemOf(path) : solid.name;
        scene.nodes.link(scene.nodes.add(name, Transform(Trs{offset}), mesh), {});
    }
    return scene;
}

} // namespace scene::stl
