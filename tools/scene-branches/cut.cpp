#include "libscene/edit/remove.h"
#include "libscene/edit/strip.h"
#include "tools/scene-branches/commands.h"
#include "tools/scene-branches/cutting.h"
#include "tools/scene-branches/extras.h"
#include "tools/scene-branches/values.h"

namespace scene::cli {
namespace {

Components parseComponents(std::string_view list) {
    constexpr std::array<std::string_view, 7> words{"camera", "light", "animation", "skin", "mesh", "sound", "extras"};
    const std::vector<bool> has = parseWords(list, words);
    return {has[0], has[1], has[2], has[3], has[4], has[5], has[6]};
}

void extract(Job& job, ExtractOptions options) {
    const std::vector<NodeId> branches = branchesToKeep(job);
    // Without a selection the whole scene is one object, and the world is its frame.
    options.local = options.local && !job.run.select.empty();
    extractOnMap(job.scene, branches, options, job.notes);
    job.json.member("branches", branches.size());
}

void declareExtract(Tool& tool) {
    Command& command = tool.command("extract", "Keep only the selected branches, and what they use",
                                    {"scene-branches extract town.glb --select 'house_*' -o houses.glb",
                                     "scene-branches extract town.glb --select windmill --center -o windmill.glb"});
    const auto options = std::make_shared<ExtractOptions>();
    addFrameOptions(command, *options);
    command.edits([options](Job& job) { extract(job, *options); });
}

void declareRemove(Tool& tool) {
    Command& command = tool.command("remove", "Remove the selected branches, and all that only they used",
                                    {"scene-branches remove town.glb --select 'tree_*' -o bare.glb"});
    command.prepares([](const Run& run) {
        if (run.select.empty())
            throw Error("remove needs --select to say which branches go");
    });
    command.edits([](Job& job) {
        const std::vector<NodeId> branches = job.branches();
        const RemoveReport report = removeBranches(job.scene, branches, excludedWithin(job, branches));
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
    command.edits([components](Job& job) {
        if (job.hasSelection()) {
            stripBranches(job.scene, job.branches(), *components);
            return;
        }
        stripStage(job.scene, *components);
        if (components->extras)
            stripFileExtras(job.scene);
    });
}

} // namespace

void declareCut(Tool& tool) {
    declareExtract(tool);
    declareRemove(tool);
    declareStrip(tool);
}

} // namespace scene::cli
