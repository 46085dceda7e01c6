#include "libscene/edit/graft.h"
#include "libscene/ops/materials/dedupe.h"
#include "libscene/ops/materials/swatches.h"
#include "tools/common/batch.h"
#include "tools/common/log.h"
#include "tools/common/text.h"
#include "tools/scene-collect-materials/commands.h"

#include <unordered_set>

namespace scene::materials {
namespace {

struct Library {
    Scene scene = emptyScene();
    std::vector<MaterialId> materials;
    gltf::Identities identities;
    std::unordered_set<uint64_t> seen;

    void gather(const cli::Job& job) {
        gltf::Fingerprints fingerprints(job.scene, gltf::Names::ignored, &identities);
        std::vector<MaterialId> fresh;
        for (const MaterialUse& use : selectedMaterials(job)) {
            for (const ImageId image : imagesOf(job.scene, use.id))
                bytesOf(job.scene, image); // A missing image is this input's error, not the library's.
            if (seen.insert(fingerprints.of({gltf::Kind::material, use.id.index})).second)
                fresh.push_back(use.id);
        }
        for (const MaterialId copy : Grafter(job.scene).copyMaterials(scene, fresh))
            materials.push_back(copy);
        cli::warnAbout(job.file, job.allNotes());
    }

    /// `assign --from` takes a material by name, so each gets its own.
    void nameApart() {
        std::unordered_set<std::string> taken;
        for (const MaterialId id : materials)
            taken.insert(scene.materials[id].name);
        std::unordered_map<std::string, size_t> counts{{"", 1}};
        for (const MaterialId id : materials) {
            const std::string base = scene.materials[id].name;
            if (size_t& count = counts[base]; count++ > 0) {
                std::string& name = scene.materials.edit(id).name;
                while (!taken.insert(name = fmt::format("{}_{}", base.empty() ? "material" : base, count)).second)
                    ++count;
            }
        }
    }
};

int makeLibrary(cli::Run& run) {
    if (!run.outDir.empty())
        throw Error("library joins its inputs into one file; use -o");
    if (run.json && run.output == "-")
        throw Error("--json needs -o, since the scene would go to stdout too");
    cli::refuseTerminal(run.output);
    Library library;
    cli::Status status = cli::done;
    std::string report;
    for (size_t input = 0; input < run.inputs.size(); ++input) {
        const std::string& file = run.inputs[input].path.native();
        const size_t before = library.materials.size();
        if (const auto failure = cli::attempt([&] { library.gather(cli::Job(run, input)); })) {
            cli::logError(failure->within(file).line());
            status = cli::failed;
        }
        JsonWriter(report)
            .beginObject()
            .member("file", file)
            .member("added", library.materials.size() - before)
            .endObject();
        report += '\n';
    }
    if (status != cli::done)
        return status;
    if (library.materials.empty())
        throw CheckFailed("the inputs have no materials");

    library.nameApart();
    addSwatches(library.scene, library.materials);
    gltf::dedupeMaterials(library.scene);
    Transaction files;
    Notes notes;
    writeScene(library.scene, run.output, {run.format}, files, notes);
    files.commit();
    for (const Diagnostic& note : notes)
        cli::warn(note.line());
    if (run.json)
        writeFile("-", {Bytes::owning(std::move(report))});
    else
        cli::logSummary(counted(library.materials.size(), "distinct material"));
    return cli::done;
}

} // namespace

void declareLibrary(cli::Tool& tool) {
    tool.command("library", "Makes one scene of every distinct material, each on a labelled swatch",
                 {"scene-collect-materials library town.glb hills.glb -o library.glb"})
        .runs(makeLibrary);
}

} // namespace scene::materials
