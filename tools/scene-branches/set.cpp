#include "libscene/edit/behaviour.h"
#include "libscene/edit/placer.h"
#include "libscene/query/select.h"
#include "tools/common/text.h"
#include "tools/scene-branches/commands.h"
#include "tools/scene-branches/extras.h"
#include "tools/scene-branches/values.h"

#include <algorithm>

namespace scene::cli {
namespace {

struct SetOptions {
    Behaviour behaviour;
    std::optional<std::string> choice;
    std::vector<Extra> extras;
};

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

/// The children that `choice` names: by name, as `#index`, or else by position from 0.
std::vector<NodeId> chosenChildren(const Nodes& nodes, NodeId group, const std::string& choice) {
    std::vector<NodeId> children;
    for (const NodeId child : nodes.children(group))
        children.push_back(behindHelpers(nodes, child));
    if (choice == "all" || choice == "none")
        return choice == "all" ? children : std::vector<NodeId>();

    std::vector<NodeId> chosen;
    std::ranges::copy_if(children, std::back_inserter(chosen), [&](NodeId child) {
        return matchesName(choice, nodes.name(child)) || choice == fmt::format("#{}", child.index);
    });
    std::vector<std::string_view> names;
    for (size_t position = 0; position < children.size() && chosen.empty(); ++position) {
        names.push_back(nodes.name(children[position]));
        if (choice == std::to_string(position))
            chosen.push_back(children[position]);
    }
    if (chosen.empty())
        throw Error("node {} has {}, and none is '{}' by name or by position from 0{}", nodes.describe(group),
                    counted(children.size(), "child", "children"), choice, suggestion(choice, names));
    return chosen;
}

void applySettings(Job& job, const SetOptions& options) {
    const std::vector<NodeId> groups = job.hasSelection() ? job.matches() : job.branches();
    Behaviour behaviour = options.behaviour;
    if (options.choice) {
        behaviour.shownChildren.emplace();
        for (const NodeId group : groups)
            for (const NodeId child : chosenChildren(job.scene.nodes, group, *options.choice))
                behaviour.shownChildren->insert(child);
    }
    job.notes.append(setBehaviour(job.scene, groups, behaviour));
    setExtras(job.scene, groups, options.extras);
    job.json.member("nodes", groups.size());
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
                [options](const std::string& key) { options->extras.push_back(parseExtraRemoval(key)); })
        .repeatable();
    command.prepares([options](const Run& /*run*/) {
        if (options->behaviour == Behaviour() && !options->choice && options->extras.empty())
            throw Error("there is nothing to set; see scene-branches set --help");
    });
    command.edits([options](Job& job) { applySettings(job, *options); });
}

} // namespace scene::cli
