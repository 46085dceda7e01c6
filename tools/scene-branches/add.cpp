#include "formats/ops/branches.h"
#include "tools/scene-branches/commands.h"

namespace scene::cli {
namespace {

struct AddArguments {
    std::string file;
    std::string parent;
    bool keepWorld = false;
};

std::vector<PartFile> partsOf(const Path& file, ReadOptions options) {
    if (lowerExtension(file) != ".json")
        return {{file}};
    const Sources sources(options);
    std::vector<PartFile> parts = readManifest(file, options.access);
    warnAbout(file, sources.outside(file));
    return parts;
}

std::vector<Addition> loadAdditions(const Run& run, const Path& file) {
    std::vector<Addition> additions;
    for (const PartFile& part : partsOf(file, run.read)) {
        Notes notes;
        additions.emplace_back(run.load(part.path), part, notes);
        for (const Diagnostic& note : notes)
            warn(note.line());
    }
    return additions;
}

NodeId findParent(const Job& job, const AddArguments& options) try {
    return options.parent.empty() ? NodeId() : job.findOne(options.parent);
} catch (const Error& error) {
    throw Error(At("--parent"), "{} (this is the input; the first file, {}, is the one to add)", error.what(),
                options.file);
}

} // namespace

void declareAdd(Tool& tool) {
    Command& command = tool.command("add", "Graft the scene of FILE into the input",
                                    {"scene-branches add hills.glb town.glb --parent town -o landscape.glb"});
    const auto options = std::make_shared<AddArguments>();
    const auto additions = std::make_shared<std::vector<Addition>>();
    command.text("FILE", " ", options->file, "The scene to add, or the manifest.json of a split").required().source();
    command.text("--parent", "SELECTOR", options->parent, "The node of the input in whose frame it goes");
    command.flag("--keep-world", options->keepWorld, "Under the parent, keep the world position that it has in FILE");
    command.prepares([options, additions](const Run& run) {
        if (!run.select.empty() || !run.exclude.empty())
            throw Error("add takes all of FILE; extract a part of it first, and choose its place with --parent");
        *additions = loadAdditions(run, options->file);
    });
    command.edits([options, additions](Job& job) {
        reportBranches(job, addScenes(job.scene, *additions, {findParent(job, *options), options->keepWorld}));
    });
}

} // namespace scene::cli
