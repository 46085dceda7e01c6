#include "formats/ops/branches.h"
#include "libscene/ops/branches.h"
#include "tools/common/text.h"
#include "tools/scene-branches/commands.h"
#include "tools/scene-branches/values.h"

#include <array>
#include <map>

namespace scene::cli {
namespace {

Components parseComponents(std::string_view list) {
    constexpr std::array<std::string_view, 7> words{"camera", "light", "animation", "skin", "mesh", "sound", "extras"};
    const std::vector<bool> has = parseWords(list, words);
    return {has[0], has[1], has[2], has[3], has[4], has[5], has[6]};
}

void addFrameOptions(Command& command, ExtractOptions& options) {
    command.flag("--local", options.local, "Restart at each branch's own frame, instead of keeping its world position");
    command.flag("--center", options.center, "Put the bottom centre of what is drawn at the origin");
}

void declareExtract(Tool& tool) {
    Command& command = tool.command("extract", "Keep only the selected branches, and what they use",
                                    {"scene-branches extract town.glb --select 'house_*' -o houses.glb",
                                     "scene-branches extract town.glb --select windmill --center -o windmill.glb"});
    const auto options = std::make_shared<ExtractOptions>();
    addFrameOptions(command, *options);
    command.edits(
        [options](Job& job) { reportBranches(job, extractSelection(job.scene, selectionOf(job), *options)); });
}

void declareRemove(Tool& tool) {
    Command& command = tool.command("remove", "Remove the selected branches, and all that only they used",
                                    {"scene-branches remove town.glb --select 'tree_*' -o bare.glb"});
    command.prepares([](const Run& run) {
        if (run.select.empty())
            throw Error("remove needs --select to say which branches go");
    });
    command.edits([](Job& job) {
        const RemoveReport report = removeSelection(job.scene, selectionOf(job));
        job.notes.append(report.notes);
        job.json.member("removedNodes", report.removedNodes);
    });
}

void declareStrip(Tool& tool) {
    Command& command = tool.command("strip", "Remove what nodes carry, and keep the nodes",
                                    {"scene-branches strip town.glb --type camera,animation -o still.glb"});
    const auto components = std::make_shared<Components>();
    command
        .option("--type", "LIST", *components, parseComponents,
                "Of camera, light, animation, skin, mesh, sound and extras")
        .required();
    command.edits([components](Job& job) { stripSelection(job.scene, selectionOf(job), *components); });
}

/// The names of a run's inputs, by the real path of their folder.
using InputNames = std::multimap<Path, std::string>;

void split(Job& job, const ExtractOptions& frame, const InputNames& inputs) {
    const Path folder = job.run.inputs.size() > 1 ? job.output.parent_path() / job.output.stem() : job.run.outDir;
    SplitOptions options{frame, job.run.format, job.output.stem()};
    for (auto [input, end] = inputs.equal_range(realPath(folder / "part").parent_path()); input != end; ++input)
        options.reserved.push_back(input->second);
    const SplitReport report = splitScene(job.scene, selectionOf(job), folder, options, job.files);
    job.notes.append(report.notes);
    job.json.key("parts").raw(report.partsJson);
    job.text = fmt::format("{} in {}\n", counted(report.parts.size(), "part"), printable(folder.native()));
}

void declareSplit(Tool& tool) {
    Command& command = tool.command("split", "Write each selected branch to a file of its own, with a manifest",
                                    {"scene-branches split town.glb --select '/town/*' --center --out-dir parts"});
    const auto options = std::make_shared<ExtractOptions>();
    addFrameOptions(command, *options);
    const auto inputs = std::make_shared<InputNames>();
    command.prepares([inputs](const Run& run) {
        if (run.outDir.empty())
            throw Error("split writes many files, so it needs --out-dir");
        for (const Input& input : run.inputs) {
            const Path file = realPath(input.path);
            inputs->emplace(file.parent_path(), file.filename());
        }
    });
    command.produces("json", [options, inputs](Job& job) { split(job, *options, *inputs); });
}

} // namespace

void declareCut(Tool& tool) {
    declareExtract(tool);
    declareRemove(tool);
    declareStrip(tool);
    declareSplit(tool);
}

} // namespace scene::cli
