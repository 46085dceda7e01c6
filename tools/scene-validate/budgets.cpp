#include "tools/scene-validate/budgets.h"

#include "libscene/render/footprint.h"
#include "tools/common/text.h"
#include "tools/common/tool.h"
#include "tools/scene-validate/checks.h"

#include <algorithm>
#include <cmath>

namespace scene::validate {
namespace {

void parseSwitch(const std::string& /*text*/, Limit& /*limit*/) {}

void parseText(const std::string& text, Limit& limit) {
    limit.texts.push_back(text);
}

void parseCount(const std::string& text, Limit& limit) {
    limit.numbers = {static_cast<double>(cli::parseCount(text))};
}

void parseBytes(const std::string& text, Limit& limit) {
    constexpr std::array<std::pair<std::string_view, double>, 8> units{
        {{"", 1}, {"b", 1}, {"kb", 1e3}, {"mb", 1e6}, {"gb", 1e9}, {"kib", 0x1p10}, {"mib", 0x1p20}, {"gib", 0x1p30}}};
    const size_t digits = std::min(text.find_first_not_of("0123456789."), text.size());
    const std::string unit = toLower(text.substr(std::min(text.find_first_not_of(' ', digits), text.size())));
    const auto* found = std::ranges::find(units, unit, &std::pair<std::string_view, double>::first);
    if (digits == 0 || found == units.end())
        throw Error("expected bytes, or a size in kB, MB, GB, KiB, MiB or GiB, not '{}'", text);
    limit.numbers = {std::round(cli::parseNumber(text.substr(0, digits)) * found->second)};
}

void parseDimensions(const std::string& text, Limit& limit) {
    const Vec3 size = cli::parseVec3(text);
    if (std::min({size.x, size.y, size.z}) < 0)
        throw Error("a size cannot be negative");
    limit.numbers = {size.x, size.y, size.z};
}

void parseRange(const std::string& text, Limit& limit) {
    const Vec2 range = cli::parseVec2(text);
    if (range[0] > range[1])
        throw Error("expected the lower end first, not '{}'", text);
    limit.numbers = {range[0], range[1]};
}

void parseOrigin(const std::string& text, Limit& limit) {
    limit.texts = {toLower(text)};
    if (limit.texts[0] != "bottom" && limit.texts[0] != "center" && limit.texts[0] != "inside")
        throw Error("expected bottom, center or inside, not '{}'", text);
}

void atMost(const Check& check, uint64_t measured, std::string_view what) {
    const auto limit = static_cast<uint64_t>(std::min(check.limit.numbers[0], 0x1p63));
    if (measured > limit)
        check.report("", fmt::format("{} {}, and the budget is {}", grouped(measured), what, grouped(limit)),
                     static_cast<double>(measured - limit));
}

uint64_t textureMemory(Asset& asset) {
    uint64_t bytes = 0;
    for (const Asset::Picture& picture : asset.pictures())
        bytes += picture.gpuBytes;
    return bytes;
}

uint64_t gpuMemory(Asset& asset) {
    return textureMemory(asset) + geometryBytes(asset.scene, asset.objects().meshes);
}

// clang-format off
constexpr std::array table = std::to_array<Budget>({
    {"max-file-size", "SIZE", parseBytes, [](const Check& c) { atMost(c, c.asset.fileSize, "bytes"); },
     "Bytes, with the files that it refers to; such as 5MB"},
    {"max-triangles", "N", parseCount, [](const Check& c) { atMost(c, c.asset.stats().triangles, "triangles"); },
     "Triangles as drawn"},
    {"max-draw-calls", "N", parseCount, [](const Check& c) { atMost(c, c.asset.stats().drawCalls, "draw calls"); },
     "Primitives as drawn"},
    {"max-materials", "N", parseCount,
     [](const Check& c) { atMost(c, c.asset.objects().materials.size(), "materials"); }, "Materials in use"},
    {"max-nodes", "N", parseCount, [](const Check& c) { atMost(c, c.asset.stats().nodes, "nodes"); }, "Nodes"},
    {"max-depth", "N", parseCount, [](const Check& c) { atMost(c, c.asset.stats().depth, "levels below a root"); },
     "Steps from a root down to a leaf"},
    {"max-joints", "N", parseCount, checkJoints, "Joints in one skin"},
    {"max-texture-size", "PIXELS", parseCount, checkTextureSizes, "The longer side of each image"},
    {"power-of-two", "", parseSwitch, checkPowersOfTwo, "Each image's sides are powers of two"},
    {"max-texture-memory", "SIZE", parseBytes,
     [](const Check& c) { atMost(c, textureMemory(c.asset), "bytes of textures on the GPU"); },
     "GPU memory for images, with mipmaps"},
    {"max-gpu-memory", "SIZE", parseBytes, [](const Check& c) { atMost(c, gpuMemory(c.asset), "bytes on the GPU"); },
     "GPU memory for images and geometry"},
    {"max-dimensions", "X,Y,Z", parseDimensions, checkMaxDimensions, "The greatest size, in metres"},
    {"min-dimensions", "X,Y,Z", parseDimensions, checkMinDimensions, "The least size, in metres"},
    {"origin", "bottom|center|inside", parseOrigin, checkOrigin, "Where the origin is in the bounding box"},
    {"identity-root", "", parseSwitch, checkRoots, "Roots are not moved, turned or scaled"},
    {"node-names", "REGEX", parsePattern, checkNodeNames, "What each node's whole name matches"},
    {"mesh-names", "REGEX", parsePattern, checkMeshNames, "What each mesh's whole name matches"},
    {"material-names", "REGEX", parsePattern, checkMaterialNames, "What each material's whole name matches"},
    {"require-node", "SELECTOR", parseText, checkRequiredNodes, "A node that must be there", true},
    {"allow-extension", "GLOB", parseText, checkExtensions, "A glTF extension that may be used; no others may", true},
    {"no-unused", "", parseSwitch, checkUnused, "No meshes, materials, images or the like that nothing uses"},
    {"no-duplicates", "", parseSwitch, checkDuplicates, "No two equal meshes, materials or images"},
    {"no-degenerate", "", parseSwitch, checkDegenerate, "No triangles without area"},
    {"manifold", "", parseSwitch, checkManifold, "No edges between more than two triangles"},
    {"uv-range", "MIN,MAX", parseRange, checkUvRange, "The range of texture coordinates"},
});
// clang-format on

} // namespace

std::string Budget::code() const {
    std::string name(key);
    for (char& c : name)
        c = c == '-' ? '_' : static_cast<char>(c - 'a' + 'A');
    return name;
}

std::span<const Budget> budgets() {
    return table;
}

} // namespace scene::validate
