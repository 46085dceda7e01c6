#include "libscene/edit/affine.h"
#include "libscene/ops/branches.h"
#include "libscene/query/collect.h"
#include "libscene/query/paths.h"
#include "tools/common/camera_options.h"
#include "tools/common/text.h"
#include "tools/scene-branches/commands.h"
#include "tools/scene-branches/values.h"

namespace scene::cli {
namespace {

void reportStats(Job& job, const DisplayArguments& display) {
    const std::vector<NodeId> branches = job.branches();
    const BranchStats stats = branchStats(Pose(job.scene, display.moment(job.scene)), branches, display.display());
    const std::initializer_list<std::pair<std::string, uint64_t>> counts{
        {"nodes", stats.nodes},         {"depth", stats.depth},       {"meshes", stats.meshes},
        {"materials", stats.materials}, {"textures", stats.textures}, {"triangles", stats.triangles},
        {"drawCalls", stats.drawCalls}};
    for (const auto& [key, count] : counts) {
        job.json.member(key, count);
        job.text += fmt::format("{:<11}{}\n", key == "drawCalls" ? "draw calls" : key, grouped(count));
    }
    if (stats.bounds.empty()) {
        job.json.key("bounds").null();
        return;
    }
    job.json.key("bounds").beginObject().member("min", stats.bounds.min).member("max", stats.bounds.max).endObject();
    job.text += fmt::format("bounds     {} to {}\nsize       {}\n", vectorText(stats.bounds.min),
                            vectorText(stats.bounds.max), vectorText(stats.bounds.size()));
}

struct FindArguments {
    bool independent = false;
    std::string under;
    bool zero = false;
};

void writeFound(JsonWriter& json, const Pose& pose, NodeId node, const std::string& path, NodeId under) {
    const Nodes& nodes = pose.scene().nodes;
    const Order& order = pose.order();
    json.beginObject().member("index", node.index).member("name", nodes.name(node)).member("path", path);
    json.member("depth", order.depth(node));
    writeNode(json, "parent", nodes.parent(node));
    writeNode(json, "next", order.next(node));
    writeNode(json, "last", order.last(node));
    writeNode(json, "after", order.after(node));
    json.member("world", numbersOf(pose.world(node)));
    if (under)
        json.member("levels", order.depth(node) - order.depth(under));
    json.endObject();
}

void reportFound(Job& job, const FindArguments& options) {
    const NodeId under = options.under.empty() ? NodeId() : job.findOne(options.under);
    const std::vector<NodeId> found = findNodes(job.scene, selectionOf(job), {under, options.independent});
    job.status = found.empty() ? checkFailed : done;

    const Order order(job.scene.nodes);
    const Paths paths(job.scene.nodes, order, found);
    if (job.run.json) {
        const Pose pose(job.scene);
        job.json.key("nodes").beginArray();
        for (const NodeId node : found)
            writeFound(job.json, pose, node, paths.of(node), under);
        job.json.endArray();
        return;
    }
    for (const NodeId node : found) {
        if (options.zero)
            job.text += paths.of(node) + '\0';
        else if (under)
            job.text += fmt::format("{}\t{}\n", printable(paths.of(node)), order.depth(node) - order.depth(under));
        else
            job.text += printable(paths.of(node)) + '\n';
    }
}

constexpr std::array<std::string_view, 9> objectTypes{"mesh", "material",  "texture", "camera", "light",
                                                      "skin", "animation", "sound",   "image"};

void reportObjects(Job& job, const std::vector<bool>& wanted) {
    const Scene& scene = job.scene;
    const Objects objects = collectObjects(scene, job.branches());
    std::vector<std::vector<std::string>> rows{{"type", "index", "name", "uses"}};
    size_t type = 0;
    const auto listNextType = [&](const auto& table, const auto& used) {
        for (const auto& [id, uses] : used) {
            if (!wanted.empty() && !wanted[type])
                break;
            job.json.beginObject().member("type", objectTypes.at(type)).member("index", id.index);
            job.json.member("name", table[id].name).member("uses", uses).endObject();
            rows.push_back(
                {std::string(objectTypes.at(type)), std::to_string(id.index), table[id].name, grouped(uses)});
        }
        ++type;
    };
    job.json.key("objects").beginArray();
    listNextType(scene.meshes, objects.meshes);
    listNextType(scene.materials, objects.materials);
    listNextType(scene.textures, objects.textures);
    listNextType(scene.cameras, objects.cameras);
    listNextType(scene.lights, objects.lights);
    listNextType(scene.skins, objects.skins);
    listNextType(scene.animations, objects.animations);
    listNextType(scene.emitters, objects.emitters);
    listNextType(scene.images, objects.images);
    job.json.endArray();
    job.text = alignedTable(rows);
}

void declareStats(Tool& tool) {
    Command& command = tool.command(
        "stats", "Count nodes, meshes, triangles and draw calls, and measure the bounds",
        {"scene-branches stats town.glb", "scene-branches stats town.glb --select windmill --time 1 --json"});
    const auto display = std::make_shared<DisplayArguments>();
    display->addTo(command);
    command.reports([display](Job& job) { reportStats(job, *display); });
}

void declareFind(Tool& tool) {
    Command& command = tool.command("find", "Print the paths of the selected nodes; exit 1 if there are none",
                                    {"scene-branches find town.glb --select 'house_*'",
                                     "scene-branches find town.glb --select type:mesh --under windmill --json"});
    const auto options = std::make_shared<FindArguments>();
    command.flag("--independent", options->independent, "Leave out matches that lie under another match");
    command.text("--under", "NODE", options->under, "Only this node's branch; adds each match's levels below it");
    command.flag("-0,--null", options->zero, "End each path with a zero byte, for xargs -0");
    command.reports([options](Job& job) { reportFound(job, *options); });
}

void declareObjects(Tool& tool) {
    Command& command = tool.command("objects", "List each object that the branches use once, with its use count",
                                    {"scene-branches objects town.glb --type mesh,material"});
    const auto wanted = std::make_shared<std::vector<bool>>();
    command.option(
        "--type", "LIST", *wanted, [](std::string_view list) { return parseWords(list, objectTypes); },
        "Of mesh, material, texture, camera, light, skin, animation, sound and image; by default all");
    command.reports([wanted](Job& job) { reportObjects(job, *wanted); });
}

} // namespace

void declareLook(Tool& tool) {
    declareStats(tool);
    declareFind(tool);
    declareObjects(tool);
}

} // namespace scene::cli
