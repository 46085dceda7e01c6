#include "formats/gltf/compress.h"
#include "formats/gltf/gltf.h"
#include "formats/image/image.h"
#include "libscene/base/parallel.h"
#include "libscene/ops/compile.h"
#include "libscene/ops/materials/dedupe.h"
#include "libscene/query/collect.h"
#include "tools/common/text.h"
#include "tools/common/tool.h"

#include <algorithm>

using namespace scene;
using namespace scene::cli;

namespace {

enum class Codec : uint8_t { meshopt, draco };

struct Settings {
    std::vector<std::string> keep;
    bool marked = false;
    bool noInstancing = false;
    bool quantize = false;
    std::optional<Codec> codec;
};

using Size = std::optional<uint64_t>;

/// Nothing if the scene cannot be one GLB: it lacks an image, or is too large. Writing it reports that if it matters.
Size glbSize(const Scene& scene) {
    try {
        Notes ignored;
        uint64_t size = 0;
        for (const Bytes& piece : gltf::writeGlb(scene, ignored))
            size += piece.size();
        return size;
    } catch (const Error&) {
        return std::nullopt;
    }
}

bool refersToFiles(const Scene& scene) {
    const auto anyIn = [](const auto& table) {
        for (const auto id : table.ids())
            if (!table[id].data.uri.empty())
                return true;
        return false;
    };
    return anyIn(scene.images) || anyIn(scene.buffers) || anyIn(scene.audio);
}

Size inputSize(const Job& job) {
    const bool isGlbFile = lowerExtension(job.file) == ".glb" && std::filesystem::is_regular_file(job.file);
    return isGlbFile && !refersToFiles(job.scene) ? std::filesystem::file_size(job.file) : glbSize(job.scene);
}

/// The materials that nothing outside `branches` uses.
std::vector<MaterialId> ownMaterials(const Scene& scene, std::span<const NodeId> branches) {
    const std::vector<NodeId> hierarchies = allHierarchies(scene);
    const UsedList<MaterialId> inside = collectObjects(scene, branches).materials;
    const UsedList<MaterialId> all =
        std::ranges::equal(hierarchies, branches) ? inside : collectObjects(scene, hierarchies).materials;
    std::vector<MaterialId> own;
    for (const Used<MaterialId>& used : inside)
        if (*std::ranges::lower_bound(all, used.id, {}, &Used<MaterialId>::id) == used)
            own.push_back(used.id);
    return own;
}

CompileOptions optionsFor(Job& job, const Settings& settings) {
    // Draco quantises by itself, and does it better from floats.
    CompileOptions options{.instancing = !settings.noInstancing,
                           .quantize = settings.quantize && settings.codec != Codec::draco,
                           .imageSize = imageSize};
    for (const std::string& selector : settings.keep)
        std::ranges::copy(job.find(selector), std::back_inserter(options.keep));
    return options;
}

void writeCost(JsonWriter& json, std::string_view key, const DrawCost& cost, Size bytes) {
    json.key(key).beginObject().member("drawCalls", cost.drawCalls).member("triangles", cost.triangles).key("bytes");
    (bytes ? json.value(*bytes) : json.null()).endObject();
}

void report(Job& job, const CompileReport& costs, Size before, Size after) {
    writeCost(job.json, "before", costs.before, before);
    writeCost(job.json, "after", costs.after, after);
    job.text =
        fmt::format("draw calls {} -> {}, triangles {} -> {}, bytes {} -> {}\n", grouped(costs.before.drawCalls),
                    grouped(costs.after.drawCalls), grouped(costs.before.triangles), grouped(costs.after.triangles),
                    before ? grouped(*before) : "unknown", after ? grouped(*after) : "unknown");
}

void compile(Job& job, const Settings& settings) {
    Scene& scene = job.scene;
    const Size before = inputSize(job);
    const bool wholeStage = !job.hasSelection() && !settings.marked;
    std::vector<NodeId> branches = settings.marked ? markedBranches(scene.nodes, job.branches()) : job.branches();
    if (settings.marked && branches.empty())
        job.notes.add(Code::noEffect, "nothing has the optimise flag; scene-branches set --optimize gives it");
    const CompileOptions options = optionsFor(job, settings);

    gltf::dedupeMaterials(scene, {.only = ownMaterials(scene, branches)});
    const CompileReport costs = wholeStage ? compileStage(scene, options) : compileBranches(scene, branches, options);
    job.notes.append(costs.notes);
    if (wholeStage)
        branches = scene.nodes.roots().toVector();
    if (settings.codec)
        (settings.codec == Codec::draco ? gltf::compressWithDraco : gltf::compressWithMeshopt)(scene, branches);
    constexpr size_t manyAccessors = 500;
    Size after;
    sideBySide(scene.accessors.size() > manyAccessors, [&] { job.write(); }, [&] { after = glbSize(scene); });
    report(job, costs, before, after);
}

} // namespace

int main(int argc, char** argv) {
    Settings settings;
    Tool tool("scene-compile", "Prepares a scene for drawing: the same picture in fewer draw calls.");
    Command& command = tool.command("", "",
                                    {"scene-compile town.glb -o town-fast.glb",
                                     "scene-compile town.glb --keep door --no-instancing -o town-doors.glb",
                                     "scene-compile town.glb --quantize --compress meshopt -o town-web.glb"});
    command.flag("--marked", settings.marked, "Compile only the branches that have the optimise flag");
    command.texts("--keep", "SELECTOR", settings.keep, "Keep these nodes too; may be repeated");
    command.flag("--no-instancing", settings.noInstancing, "Bake repeated meshes, rather than instance them");
    command.flag("--quantize", settings.quantize, "Store vertices in 8 and 16 bits");
    command.pick("--compress", {"meshopt", "draco"}, "Compress the geometry with this codec",
                 [&](size_t codec) { settings.codec = static_cast<Codec>(codec); });
    command.edits([&](Job& job) { compile(job, settings); });
    return tool.run(argc, argv);
}
