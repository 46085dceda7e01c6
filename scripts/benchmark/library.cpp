// The benchmark's jobs as a program that links the library would do them: bench-library JOB IN OUT

#include "formats/formats.h"
#include "formats/gltf/dedupe.h"
#include "libscene/edit/move.h"
#include "libscene/ops/boxlod.h"
#include "libscene/ops/compile.h"

using namespace scene;

namespace {

void moveNamed(Scene& model, std::string_view name) {
    for (const NodeId node : model.nodes.ids())
        if (model.nodes.name(node) == name)
            return moveBranches(model, std::array{Move{node, translationMatrix({1, 0, 0})}});
    throw Error("no node is named {}", name);
}

void edit(Scene& model, std::string_view job) {
    constexpr std::string_view move = "move:";
    if (job.starts_with(move))
        moveNamed(model, job.substr(move.size()));
    else if (job == "dedupe")
        gltf::dedupeMaterials(model);
    else if (job == "boxlod")
        addBoxLevels(model, model.nodes.roots().toVector(), {.asOneObject = true});
    else if (job == "compile")
        compileStage(model);
    else
        throw Error("unknown job {}", job);
}

} // namespace

int main(int argc, char** argv) try {
    if (argc != 4)
        throw Error("usage: bench-library move:NODE|dedupe|boxlod|compile IN OUT");
    Notes notes;
    Scene model = readScene(argv[2], {}, notes);
    edit(model, argv[1]);
    Transaction files;
    writeScene(model, argv[3], {}, files, notes);
    files.commit();
} catch (const Error& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 2;
}
