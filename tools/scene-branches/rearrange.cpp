#include "formats/ops/branches.h"
#include "libscene/edit/affine.h"
#include "libscene/edit/rename.h"
#include "libscene/edit/reparent.h"
#include "tools/scene-branches/commands.h"

namespace scene::cli {
namespace {

Vec3 parseScale(std::string_view text) {
    return text.find(',') == std::string_view::npos ? Vec3(parseNumber(text)) : parseVec3(text);
}

std::optional<Vec3> parsePivot(std::string_view text) {
    return toLower(text) == "node" ? std::nullopt : std::optional(parseVec3(text));
}

struct KeepFlags {
    bool local = false;
    bool rest = false;

    void addTo(Command& command) {
        command.flag("--keep-local", local, "Keep each node's own transform, so that it counts from the new parent");
        command.flag("--keep-rest", rest, "Keep the world transform at rest only, and move with the new parent");
        command.prepares([this](const Run& /*run*/) {
            if (local && rest)
                throw Error("--keep-local and --keep-rest exclude each other");
        });
    }
    Keep keep() const {
        if (local)
            return Keep::local;
        return rest ? Keep::rest : Keep::world;
    }
};

void declareTransform(Tool& tool) {
    Command& command =
        tool.command("transform", "Scale, then rotate, then move the selected branches, in world space",
                     {"scene-branches transform town.glb --select house_1 --translate 0,2,0 -o raised.glb",
                      "scene-branches transform town.glb --select 'tree_*' --scale 1.5 --pivot node -o taller.glb"});
    const auto transform = std::make_shared<WorldTransform>();
    command.option("--translate", "X,Y,Z", transform->translation, parseVec3, "Metres");
    command.option("--rotate", "X,Y,Z", transform->rotation, parseVec3, "Degrees about X, then Y, then Z");
    command.option("--scale", "S|X,Y,Z", transform->scale, parseScale, "One factor, or one for each axis");
    command.option("--pivot", "X,Y,Z|node", transform->pivot, parsePivot,
                   "What scale and rotation leave in place: a point, or each branch's origin; by default 0,0,0");
    command.edits(
        [transform](Job& job) { reportBranches(job, transformSelection(job.scene, selectionOf(job), *transform)); });
}

void declareDetach(Tool& tool) {
    Command& command = tool.command("detach", "Make the selected branches roots, in the same place",
                                    {"scene-branches detach town.glb --select windmill -o detached.glb"});
    const auto flags = std::make_shared<KeepFlags>();
    flags->addTo(command);
    command.edits([flags](Job& job) { detachBranches(job.scene, job.branches(), flags->keep()); });
}

void declareReparent(Tool& tool) {
    Command& command =
        tool.command("reparent", "Put the selected branches under another node, in the same place",
                     {"scene-branches reparent town.glb --select tree_1 --parent house_1 -o garden.glb"});
    const auto flags = std::make_shared<KeepFlags>();
    const auto parent = std::make_shared<std::string>();
    command.text("--parent", "SELECTOR", *parent, "The one node to put them under").required();
    flags->addTo(command);
    command.edits([flags, parent](Job& job) {
        reparentBranches(job.scene, job.branches(), job.findOne(*parent), flags->keep());
    });
}

void declareGroup(Tool& tool) {
    Command& command = tool.command("group", "Put the selected branches under a new node, in the same place",
                                    {"scene-branches group town.glb --select 'tree_*' --name forest -o grouped.glb"});
    const auto flags = std::make_shared<KeepFlags>();
    const auto options = std::make_shared<GroupOptions>();
    command.text("--name", "NAME", options->name, "The new node's name").required();
    command
        .option("--matrices", "M,...", "16 numbers, column by column, for each child in turn, to transform it by",
                [options](const std::string& text) {
                    for (const Mat4& matrix : matricesOf(parseNumbers(text)))
                        options->matrices.push_back(matrix);
                })
        .repeatable();
    flags->addTo(command);
    command.edits([flags, options](Job& job) {
        groupBranches(job.scene, job.branches(), {options->name, flags->keep(), options->matrices});
    });
}

void declareRename(Tool& tool) {
    Command& command = tool.command("rename", "Rename nodes by a pattern",
                                    {"scene-branches rename town.glb --from 'house_*' --to 'home_*' -o homes.glb",
                                     "scene-branches rename town.glb --select door --to 'door_{n}' -o doors.glb"});
    const auto from = std::make_shared<std::string>();
    const auto to = std::make_shared<std::string>();
    command.text("--from", "PATTERN", *from, "The names to change, in which * is any text; by default all selected");
    command.text("--to", "PATTERN", *to, "The new name, with the *s of --from, {name}, {index} and the count {n}")
        .required();
    command.prepares([from, to](const Run& run) {
        if (from->empty() && to->find('*') != std::string::npos)
            throw Error("a * in --to stands for a * in --from; give --from, or use {{name}} for the old name");
        if (from->empty() && run.select.empty() && to->find('{') == std::string::npos)
            throw Error("every node would get the same name; say which to rename with --from or --select");
    });
    command.edits([from, to](Job& job) {
        const size_t renamed = renameNodes(job.scene, job.matches(), Renaming(from->empty() ? "*" : *from, *to));
        if (renamed == 0 && !from->empty())
            throw Error("no selected node has a name like '{}'", *from);
        job.json.member("renamed", renamed);
    });
}

} // namespace

void declareRearrange(Tool& tool) {
    declareTransform(tool);
    declareDetach(tool);
    declareReparent(tool);
    declareGroup(tool);
    declareRename(tool);
}

} // namespace scene::cli
