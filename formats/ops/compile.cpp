#include "formats/ops/compile.h"

#include "formats/gltf/compress.h"
#include "formats/gltf/gltf.h"
#include "formats/image/image.h"
#include "libscene/ops/materials.h"
#include "libscene/query/collect.h"

#include <algorithm>

namespace scene {
namespace {

bool refersToFiles(const Scene& scene) {
    const auto anyIn = [](const auto& table) {
        for (const auto id : table.ids())
            if (!table[id].data.uri.empty())
                return true;
        return false;
    };
    return anyIn(scene.images) || anyIn(scene.buffers) || anyIn(scene.audio);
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

} // namespace

CompileReport compileScene(Scene& scene, const CompileSceneOptions& options) {
    std::vector<NodeId> branches = selectBranches(scene, options.selection);
    if (options.marked)
        branches = markedBranches(scene.nodes, branches);
    // Draco quantises by itself, and does it better from floats.
    const bool draco = options.codec == GeometryCodec::draco;
    CompileOptions steps{
        .instancing = options.instancing, .quantize = options.quantize && !draco, .imageSize = imageSize};
    if (!options.keep.empty())
        steps.keep = selectNodes(scene, {options.keep});

    dedupeMaterials(scene, {.only = ownMaterials(scene, branches)});
    const bool wholeStage = options.selection.empty() && !options.marked;
    CompileReport report = wholeStage ? compileStage(scene, steps) : compileBranches(scene, branches, steps);
    if (options.marked && branches.empty())
        report.notes.add(Code::noEffect, "nothing has the optimise flag; scene-branches set --optimize gives it");
    if (wholeStage)
        branches = scene.nodes.roots().toVector();
    if (options.codec)
        (draco ? gltf::compressWithDraco : gltf::compressWithMeshopt)(scene, branches);
    return report;
}

std::optional<uint64_t> glbSize(const Scene& scene, const Path& file) try {
    if (lowerExtension(file) == ".glb" && std::filesystem::is_regular_file(file) && !refersToFiles(scene))
        return std::filesystem::file_size(file);
    Notes ignored;
    return totalSize(gltf::writeGlb(scene, ignored));
} catch (const Error&) {
    return std::nullopt;
}

} // namespace scene
