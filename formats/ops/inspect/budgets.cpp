#include "formats/io/values.h"
#include "formats/ops/inspect.h"

#include <algorithm>
#include <cmath>

namespace scene {
namespace {

uint64_t parseBytes(const std::string& text) {
    constexpr std::array<std::pair<std::string_view, double>, 8> units{
        {{"", 1}, {"b", 1}, {"kb", 1e3}, {"mb", 1e6}, {"gb", 1e9}, {"kib", 0x1p10}, {"mib", 0x1p20}, {"gib", 0x1p30}}};
    const size_t digits = std::min(text.find_first_not_of("0123456789."), text.size());
    const std::string unit = toLower(text.substr(std::min(text.find_first_not_of(' ', digits), text.size())));
    const auto* found = std::ranges::find(units, unit, &std::pair<std::string_view, double>::first);
    if (digits == 0 || found == units.end())
        throw Error("expected bytes, or a size in kB, MB, GB, KiB, MiB or GiB, not '{}'", text);
    return static_cast<uint64_t>(std::min(std::round(parseNumber(text.substr(0, digits)) * found->second), 0x1p63));
}

Vec3 parseDimensions(const std::string& text) {
    const Vec3 size = parseVec3(text);
    if (std::min({size.x, size.y, size.z}) < 0)
        throw Error("a size cannot be negative");
    return size;
}

Vec2 parseRange(const std::string& text) {
    const Vec2 range = parseVec2(text);
    if (range[0] > range[1])
        throw Error("expected the lower end first, not '{}'", text);
    return range;
}

OriginPlace parseOrigin(const std::string& text) {
    const auto* found = std::ranges::find(originPlaceNames, toLower(text));
    if (found == originPlaceNames.end())
        throw Error("expected bottom, center or inside, not '{}'", text);
    return static_cast<OriginPlace>(found - originPlaceNames.begin());
}

std::string parsePattern(const std::string& text) {
    checkNamePattern(text);
    return text;
}

template <auto member, auto parse>
void last(const std::vector<std::string>& texts, Budgets& budgets) {
    budgets.*member = parse(texts.at(texts.size() - 1));
}

template <auto member>
void all(const std::vector<std::string>& texts, Budgets& budgets) {
    budgets.*member = texts;
}

template <auto member>
void on(const std::vector<std::string>& /*texts*/, Budgets& budgets) {
    budgets.*member = true;
}

// clang-format off
constexpr std::array table = std::to_array<BudgetSyntax>({
    {"max-file-size", "SIZE", last<&Budgets::maxFileSize, parseBytes>,
     "Bytes, with the files that it refers to; such as 5MB"},
    {"max-triangles", "N", last<&Budgets::maxTriangles, parseCount>, "Triangles as drawn"},
    {"max-draw-calls", "N", last<&Budgets::maxDrawCalls, parseCount>, "Primitives as drawn"},
    {"max-materials", "N", last<&Budgets::maxMaterials, parseCount>, "Materials in use"},
    {"max-nodes", "N", last<&Budgets::maxNodes, parseCount>, "Nodes"},
    {"max-depth", "N", last<&Budgets::maxDepth, parseCount>, "Steps from a root down to a leaf"},
    {"max-joints", "N", last<&Budgets::maxJoints, parseCount>, "Joints in one skin"},
    {"max-texture-size", "PIXELS", last<&Budgets::maxTextureSize, parseCount>, "The longer side of each image"},
    {"power-of-two", "", on<&Budgets::powerOfTwo>, "Each image's sides are powers of two"},
    {"max-texture-memory", "SIZE", last<&Budgets::maxTextureMemory, parseBytes>, "GPU memory for images, with mipmaps"},
    {"max-gpu-memory", "SIZE", last<&Budgets::maxGpuMemory, parseBytes>, "GPU memory for images and geometry"},
    {"max-dimensions", "X,Y,Z", last<&Budgets::maxDimensions, parseDimensions>, "The greatest size, in metres"},
    {"min-dimensions", "X,Y,Z", last<&Budgets::minDimensions, parseDimensions>, "The least size, in metres"},
    {"origin", "bottom|center|inside", last<&Budgets::origin, parseOrigin>, "Where the origin is in the bounding box"},
    {"identity-root", "", on<&Budgets::identityRoot>, "Roots are not moved, turned or scaled"},
    {"node-names", "REGEX", last<&Budgets::nodeNames, parsePattern>, "What each node's whole name matches"},
    {"mesh-names", "REGEX", last<&Budgets::meshNames, parsePattern>, "What each mesh's whole name matches"},
    {"material-names", "REGEX", last<&Budgets::materialNames, parsePattern>, "What each material's whole name matches"},
    {"require-node", "SELECTOR", all<&Budgets::requireNode>, "A node that must be there", true},
    {"allow-extension", "GLOB", all<&Budgets::allowExtension>,
     "A glTF extension that may be used; no others may", true},
    {"no-unused", "", on<&Budgets::noUnused>, "No meshes, materials, images or the like that nothing uses"},
    {"no-duplicates", "", on<&Budgets::noDuplicates>, "No two equal meshes, materials or images"},
    {"no-degenerate", "", on<&Budgets::noDegenerate>, "No triangles without area"},
    {"manifold", "", on<&Budgets::manifold>, "No edges between more than two triangles"},
    {"uv-range", "MIN,MAX", last<&Budgets::uvRange, parseRange>, "The range of texture coordinates"},
});
// clang-format on

} // namespace

std::string BudgetSyntax::code() const {
    std::string name(key);
    for (char& c : name)
        c = c == '-' ? '_' : static_cast<char>(c - 'a' + 'A');
    return name;
}

std::span<const BudgetSyntax> budgetSyntaxes() {
    return table;
}

} // namespace scene
