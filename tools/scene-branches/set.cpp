#include "libscene/ops/branches.h"
#include "tools/scene-branches/commands.h"
#include "tools/scene-branches/values.h"

#include <algorithm>

namespace scene::cli {
namespace {

CoverageRange parseRange(std::string_view text) {
    const std::vector<std::string_view> ends = splitAt(text, ':');
    if (ends.size() != 2)
        throw Error("expected MIN:MAX, not '{}'", text);
    const CoverageRange range{ends[0].empty() ? 0 : parseNumber(ends[0]),
                              ends[1].empty() || toLower(ends[1]) == "inf" ? infinity : parseNumber(ends[1])};
    if (range.min < 0 || range.min > range.max)
        throw Error("the range '{}' must run upwards from 0 or more", text);
    return range;
}

std::vector<CoverageRange> parseRanges(std::string_view text) {
    std::vector<CoverageRange> ranges;
    if (toLower(text) != "none")
        std::ranges::transform(splitAt(text, ','), std::back_inserter(ranges), parseRange);
    return ranges;
}

Extra parseExtra(std::string_view text) {
    const size_t equals = text.find('=');
    if (equals == 0 || equals == std::string_view::npos)
        throw Error("expected KEY=VALUE, not '{}'", text);
    return {text.substr(0, equals), text.substr(equals + 1)};
}

void addSetting(Command& command, std::optional<bool>& target, bool value, std::string name, std::string help) {
    command.option(std::move(name), "", std::move(help), [&target, value](const std::string& /*text*/) {
        if (target.value_or(value) != value)
            throw Error("its opposite is given too");
        target = value;
    });
}

} // namespace

void declareSet(Tool& tool) {
    Command& command = tool.command("set", "Set when the selected nodes and their children are drawn, and their extras",
                                    {"scene-branches set town.glb --select 'tree_*' --invisible -o winter.glb",
                                     "scene-branches set town.glb --select town --switch windmill -o mill.glb",
                                     "scene-branches set town.glb --select house_1 --extra floors=2 -o tagged.glb"});
    const auto options = std::make_shared<SetOptions>();
    Behaviour& behaviour = options->behaviour;
    addSetting(command, behaviour.visible, false, "--invisible", "Hide the node and all below it");
    addSetting(command, behaviour.visible, true, "--visible", "Show it again");
    command.option("--mask", "BITS", behaviour.mask, parseCount,
                   "It is drawn when it has every bit of an action's --mask; by default it has all");
    command.option("--switch", "all|none|CHILD",
                   "Show these children, by name or by position from 0, and hide the rest",
                   [options](const std::string& text) { options->choice = text; });
    command.option("--lod", "MIN:MAX,...", behaviour.ranges, parseRanges,
                   "A coverage range for each child in order, or none; children past the list are always drawn");
    addSetting(command, behaviour.optimize, true, "--optimize", "Mark the branch for scene-compile");
    addSetting(command, behaviour.optimize, false, "--no-optimize", "Take that mark away");
    command
        .option("--extra", "KEY=VALUE", "Set a key of the extras; a value that is not JSON is a string",
                [options](const std::string& text) { options->extras.push_back(parseExtra(text)); })
        .repeatable();
    command
        .option("--remove-extra", "KEY", "Remove a key of the extras",
                [options](const std::string& key) { options->extras.emplace_back(key); })
        .repeatable();
    command.prepares([options](const Run& /*run*/) {
        if (options->behaviour == Behaviour() && !options->choice && options->extras.empty())
            throw Error("there is nothing to set; see scene-branches set --help");
    });
    command.edits([options](Job& job) {
        const SetReport report = setOnSelection(job.scene, selectionOf(job), *options);
        job.notes.append(report.notes);
        job.json.member("nodes", report.nodes);
    });
}

} // namespace scene::cli
