#include "formats/ops/extract_images.h"
#include "libscene/base/parallel.h"
#include "tools/common/batch.h"
#include "tools/common/log.h"
#include "tools/scene-collect-materials/reports.h"

#include <algorithm>

using namespace scene;
using namespace scene::materials;

namespace {

MaterialScope scopeOf(const cli::Job& job) {
    return job.hasSelection() || !job.run.stage.empty() ? MaterialScope(job.branches()) : std::nullopt;
}

/// An input that fails here fails again, and is reported, in its own job.
Sharing survey(const cli::Run& run) {
    std::vector<std::vector<ListedMaterial>> lists(run.inputs.size());
    parallelFor(lists.size(), 1, [&](size_t input) {
        // A pipe can be read only once.
        if (std::error_code ignored; std::filesystem::is_regular_file(run.inputs[input].path, ignored))
            cli::attempt([&] {
                const cli::Job job(run, input);
                lists[input] = listMaterials(job.scene, scopeOf(job));
            });
    });
    return findSharing(lists);
}

void declareList(cli::Tool& tool) {
    cli::Command& command = tool.command("list", "Lists materials with their uses, textures and duplicates",
                                         {"scene-collect-materials list town.glb",
                                          "scene-collect-materials list town.glb --select 'house_*' --json",
                                          "scene-collect-materials list town.glb hills.glb --csv"});
    struct State {
        bool csv = false;
        Sharing sharing;
    };
    const auto state = std::make_shared<State>();
    command.flag("--csv", state->csv, "Report as CSV, one row for each material");
    command.prepares([state](cli::Run& run) {
        state->csv = state->csv || run.format == "csv";
        if (state->csv && run.json)
            throw Error("--csv and --json cannot be used together");
        if (!run.format.empty() && run.format != "csv")
            throw Error("--format: list only knows csv; for JSON, use --json");
        if (run.inputs.size() > 1)
            state->sharing = survey(run);
        if (state->csv) {
            run.format = "csv";
            run.heading = csvHeading;
        } else if (!run.json && run.inputs.size() > 1) {
            run.footing = sharingTable(run, state->sharing);
        }
    });
    command.reports([state](cli::Job& job) {
        const std::vector<ListedMaterial> list = listMaterials(job.scene, scopeOf(job));
        if (job.run.json)
            writeMaterials(job, list, state->sharing);
        else
            job.text = state->csv ? materialCsv(job, list, state->sharing) : materialTable(job.scene, list);
    });
}

void declareDedupe(cli::Tool& tool) {
    cli::Command& command =
        tool.command("dedupe", "Merges materials, textures, samplers and images that are equal in effect",
                     {"scene-collect-materials dedupe town.glb -o lean.glb",
                      "scene-collect-materials dedupe town.glb --keep-names --prune -o lean.glb"});
    const auto shared = std::make_shared<DedupeOptions>();
    command.flag("--keep-names", shared->keepNames, "Merge only what also has the same name");
    command.flag("--prune", shared->prune, "Also drop the ones that nothing uses");
    command.edits([shared](cli::Job& job) {
        DedupeOptions options = *shared;
        if (job.hasSelection()) {
            options.only.emplace();
            for (const MaterialUse& use : collectMaterials(job.scene, job.branches()))
                options.only->push_back(use.id);
        }
        const DedupeReport report = dedupeMaterials(job.scene, options);
        if (job.run.json)
            writeDedupe(job, report);
        else
            job.text = dedupeSummary(job.scene, report);
    });
}

void declareAssign(cli::Tool& tool) {
    cli::Command& command = tool.command(
        "assign", "Gives the selected branches a material",
        {"scene-collect-materials assign town.glb --select house_1 --material grass --from hills.glb -o green.glb",
         "scene-collect-materials assign town.glb --select house_1 --material '#0' --inherit -o painted.glb"});
    struct State : AssignOptions {
        std::string from;
        Scene loaded;
    };
    const auto state = std::make_shared<State>();
    command.text("--material", "NAME", state->material, "The material, by name or #index").required();
    command.text("--from", "LIBRARY", state->from, "Take it from this scene, with its textures");
    command.text("--replace", "NAME", state->replace, "Change only what has this material, by glob or #index");
    command.flag("--inherit", state->inherit, "Put it on the nodes, for the geometry below that has none of its own");
    command.prepares([state](cli::Run& run) {
        state->check();
        if (state->from.empty())
            return;
        state->library = &(state->loaded = run.load(state->from));
        try {
            findMaterial(state->loaded, state->material);
        } catch (const Error& error) {
            throw error.within(state->from);
        }
    });
    command.edits([state](cli::Job& job) {
        const std::vector<NodeId> branches = job.branches();
        const AssignReport report = assignMaterial(job.scene, branches, *state);
        job.notes.append(report.notes);
        job.json.member("material", job.scene.materials[report.material].name).member("branches", branches.size());
    });
}

int makeLibrary(cli::Run& run) {
    if (!run.outDir.empty())
        throw Error("library joins its inputs into one file; use -o");
    if (run.json && run.output == "-")
        throw Error("--json needs -o, since the scene would go to stdout too");
    cli::refuseTerminal(run.output);
    MaterialLibrary library;
    cli::Status status = cli::done;
    size_t total = 0;
    std::string report;
    for (size_t input = 0; input < run.inputs.size(); ++input) {
        const auto failure = cli::attempt([&] {
            const cli::Job job(run, input);
            const size_t added = library.add(job.scene, scopeOf(job));
            total += added;
            cli::warnAbout(job.file, job.allNotes());
            JsonWriter(report).beginObject().member("file", job.file).member("added", added).endObject();
            report += '\n';
        });
        if (failure) {
            cli::logError(failure->within(run.inputs[input].path.native()).line());
            status = cli::failed;
        }
    }
    if (status != cli::done)
        return status;

    Transaction files;
    Notes notes;
    writeScene(std::move(library).finish(), run.output, {run.format}, files, notes);
    files.commit();
    for (const Diagnostic& note : notes)
        cli::warn(note.line());
    if (run.json)
        writeFile("-", {Bytes::owning(std::move(report))});
    else
        cli::logSummary(counted(total, "distinct material"));
    return cli::done;
}

void listTextures(cli::Job& job) {
    const std::vector<ListedImage> images = listImages(job.scene, scopeOf(job));
    std::vector<Path> written(images.size());
    if (const cli::Run& run = job.run; !run.outDir.empty()) {
        written =
            extractImages(images, run.inputs.size() == 1 ? run.outDir : job.output.replace_extension(), job.files);
        job.output.clear();
        if (std::ranges::any_of(written, &Path::empty))
            job.status = cli::checkFailed;
    }
    reportImages(job, images, written);
}

} // namespace

int main(int argc, char** argv) {
    cli::Tool tool("scene-collect-materials", "Lists, merges, assigns and gathers materials and their textures.");
    declareList(tool);
    declareDedupe(tool);
    declareAssign(tool);
    tool.command("library", "Makes one scene of every distinct material, each on a labelled swatch",
                 {"scene-collect-materials library town.glb hills.glb -o library.glb"})
        .runs(makeLibrary);
    tool.command("textures", "Lists the images and, with --out-dir, writes them out byte for byte",
                 {"scene-collect-materials textures town.glb --out-dir textures",
                  "scene-collect-materials textures town.glb"})
        .reports(listTextures);
    return tool.run(argc, argv);
}
