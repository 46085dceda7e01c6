// The jobs that need neither Embree nor OpenAL, which take time to load.

#include "formats/image/image.h"
#include "formats/ops/branches.h"
#include "formats/ops/compile.h"
#include "formats/ops/inspect.h"
#include "libscene/edit/extract.h"
#include "libscene/edit/graft.h"
#include "libscene/edit/inherit.h"
#include "libscene/edit/move.h"
#include "libscene/edit/remove.h"
#include "libscene/edit/rename.h"
#include "libscene/edit/reparent.h"
#include "libscene/edit/strip.h"
#include "libscene/edit/world_transform.h"
#include "libscene/ops/boxlod.h"
#include "libscene/ops/branches.h"
#include "libscene/ops/diff.h"
#include "libscene/ops/materials.h"
#include "libscene/query/collect.h"
#include "libscene/query/stats.h"
#include "scripts/benchmark/library/task.h"

using namespace scene;
using namespace scene::bench;

namespace {

void moveNamed(Task& task) {
    for (const NodeId node : task.scene.nodes.ids())
        if (task.scene.nodes.name(node) == task.argument)
            return moveBranches(task.scene, std::array{Move{node, translationMatrix({1, 0, 0})}});
    throw Error("no node is named {}", task.argument);
}

void split(Task& task) {
    splitScene(task.scene, {.select = {"/*/*"}}, std::exchange(task.output, {}), {}, task.files);
}

void countLines(Task& task) {
    size_t lines = 0;
    listTree(task.scene, {}, {.fold = true}, [&](const TreeLine&) { ++lines; });
    task.report(lines);
}

void add(Task& task) {
    addScenes(task.scene, std::array{Addition(task.read(task.input), {task.input}, task.notes)});
}

void makeLibrary(Task& task) {
    MaterialLibrary library;
    library.add(task.scene);
    task.scene = std::move(library).finish();
}

void countPixels(Task& task) {
    size_t pixels = 0;
    for (const ListedImage& image : listImages(task.scene))
        if (const auto size = imageSize(image.bytes.value()))
            pixels += size_t{size->width} * size->height;
    task.report(pixels);
}

} // namespace

int main(int argc, char** argv) {
    const Jobs jobs{
        {"convert", [](Task&) {}},
        {"move", moveNamed},
        {"tree", countLines},
        {"stats", [](Task& task) { task.report(branchStats(Pose(task.scene), task.roots()).triangles); }},
        {"find", [](Task& task) { task.report(task.parts().size()); }},
        {"objects", [](Task& task) { task.report(collectObjects(task.scene, task.roots()).meshes.size()); }},
        {"diff", [](Task& task) { task.report(diff(task.scene, task.read(task.input)).size()); }},
        {"extract", [](Task& task) { extractBranches(task.scene, firstGroup); }},
        {"split", split},
        {"remove", [](Task& task) { removeBranches(task.scene, firstGroup); }},
        {"strip", [](Task& task) { stripBranches(task.scene, firstGroup, {.mesh = true}); }},
        {"transform", [](Task& task) { transformBranches(task.scene, task.parts(), {.rotation = {0, 30, 0}}); }},
        {"detach", [](Task& task) { detachBranches(task.scene, task.parts()); }},
        {"reparent", [](Task& task) { reparentBranches(task.scene, task.parts(), firstGroup[0]); }},
        {"group", [](Task& task) { groupBranches(task.scene, task.parts(), {"all"}); }},
        {"add", add},
        {"rename",
         [](Task& task) { renameNodes(task.scene, collectNodes(task.scene.nodes, task.roots()), {"*_*", "*-*"}); }},
        {"set", [](Task& task) { setExtras(task.scene, task.parts(), std::array{Extra("checked", "true")}); }},
        {"list", [](Task& task) { task.report(listMaterials(task.scene).size()); }},
        {"dedupe", [](Task& task) { dedupeMaterials(task.scene); }},
        {"assign", [](Task& task) { assignMaterial(task.scene, firstGroup, {.material = "#0", .inherit = true}); }},
        {"library", makeLibrary},
        {"textures", countPixels},
        {"boxlod",
         [](Task& task) { addBoxLevels(task.scene, task.roots(), {.asOneObject = true, .decodeImage = decodeImage}); }},
        {"compile", [](Task& task) { compileScene(task.scene); }},
        {"validate", [](Task& task) { task.report(inspectFile(task.input, {}).issues.size()); }},
    };
    return run(jobs, {argv, static_cast<size_t>(argc)});
}
