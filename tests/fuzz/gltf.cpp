// glTF and GLB: validating, reading, then what the tools do with a scene, then writing.

#include "formats/gltf/gltf.h"

#include "formats/gltf/compress.h"
#include "formats/gltf/container.h"
#include "formats/gltf/validate/validate.h"
#include "libscene/edit/extract.h"
#include "libscene/edit/move.h"
#include "libscene/edit/remove.h"
#include "libscene/edit/reparent.h"
#include "libscene/edit/unused.h"
#include "libscene/ops/materials.h"
#include "libscene/query/bounds.h"
#include "libscene/query/collect.h"
#include "libscene/query/stats.h"
#include "tests/fuzz/fuzzer.h"

namespace scene::fuzz {
namespace {

void look(const Scene& scene, std::optional<Moment> moment) {
    const Pose pose(scene, moment);
    const std::vector<NodeId> roots = scene.nodes.roots().toVector();
    branchCosts(pose);
    collectObjects(scene, roots);
    const Geometry geometry(pose, Detail::shading);
    looseBranchBounds(geometry);
    drawnBounds(geometry, roots, {.level = moment ? 1U : 0U});
}

/// `choice` picks both the edit and its node.
void edit(Scene& scene, size_t choice) {
    const Order order(scene.nodes);
    constexpr size_t editCount = 7;
    std::vector<NodeId> branch;
    if (!order.staged().empty())
        branch.push_back(order.staged()[choice / editCount % order.staged().size()]);
    switch (branch.empty() ? 0 : choice % editCount) {
        case 0: gltf::decompress(scene); break;
        case 1: removeBranches(scene, branch); break;
        case 2: extractBranches(scene, branch); break;
        case 3: detachBranches(scene, branch); break;
        case 4: moveBranches(scene, std::array{Move{branch.front(), translationMatrix({1, 2, 3})}}); break;
        case 5: dedupeMaterials(scene, {.prune = true}); break;
        default: removeUnused(scene);
    }
}

/// From JSON, a zero byte and binary data. In a real GLB, nearly every change of length would only break the container.
Bytes assembled(const Bytes& chunks) {
    const auto [json, binary] = splitAtZero(chunks);
    return joined(gltf::makeGlb({json}, {binary}, {}));
}

} // namespace

void parse(std::string_view format, const Bytes& file) {
    const Bytes bytes = format == "chunks" ? assembled(file) : file;
    attempt([&] { gltf::validate(bytes, inputPath(), confined().access); });
    Notes notes;
    Scene scene = gltf::read(bytes, inputPath(), confined(), notes);
    attempt([&] { look(scene, file.size() % 3 == 0 ? std::nullopt : std::optional(Moment{0.5})); });
    edit(scene, file.size());
    writeAndReread(scene);
}

} // namespace scene::fuzz
