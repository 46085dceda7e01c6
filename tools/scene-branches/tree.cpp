#include "libscene/ops/branches.h"
#include "libscene/query/paths.h"
#include "tools/common/text.h"
#include "tools/scene-branches/commands.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>

namespace scene::cli {
namespace {

/// Below this depth a line states its depth instead of being indented further.
constexpr uint32_t deepestIndent = 24;

std::string titleOf(const Nodes& nodes, const TreeLine& line) {
    return line.foldedBranches > 0 ? fmt::format("… {} more", grouped(line.foldedBranches))
                                   : printable(labelOf(nodes, line.node));
}

std::string summaryOf(const TreeLine& line) {
    std::string words = fmt::format("{}", fmt::join(line.features, ", "));
    const auto add = [&](const std::string& word) { words.append(words.empty() ? "" : ", ").append(word); };
    if (line.cost.nodes > 1)
        add(counted(line.cost.nodes, "node"));
    if (line.cost.triangles > 0)
        add(counted(line.cost.triangles, "triangle"));
    return printable(words);
}

void forEachLine(Job& job, const TreeOptions& options, const std::function<void(const TreeLine&)>& take) {
    if (listTree(job.scene, selectionOf(job), options, take))
        job.notes.add(Code::remark, "the tree is folded; --select, --depth and --all show more");
}

void printText(Job& job, const TreeOptions& options) {
    std::array<bool, deepestIndent + 1> moreFollow{};
    forEachLine(job, options, [&](const TreeLine& line) {
        const uint32_t indent = std::min(line.depth, deepestIndent);
        moreFollow.at(indent) = !line.last;
        for (uint32_t depth = 1; depth < indent; ++depth)
            job.text += moreFollow.at(depth) ? "│ " : "  ";
        if (line.depth > deepestIndent)
            job.text += fmt::format("[{}] ", line.depth);
        else if (line.depth > 0)
            job.text += line.last ? "└ " : "├ ";
        const std::string summary = summaryOf(line);
        job.text += titleOf(job.scene.nodes, line) + (summary.empty() ? "\n" : "  (" + summary + ")\n");
    });
}

std::string dotText(std::string_view text) {
    std::string escaped;
    for (const char letter : text) {
        if (letter == '"' || letter == '\\')
            escaped += '\\';
        escaped += letter;
        if (letter == '&')
            escaped += "amp;";
    }
    return escaped;
}

void printDot(Job& job, const TreeOptions& options) {
    job.text = "digraph scene {\n  rankdir=LR;\n  node [shape=box];\n";
    forEachLine(job, options, [&](const TreeLine& line) {
        job.text += fmt::format("  n{} [label=\"{}\\n{}\"];\n", line.node.index,
                                dotText(titleOf(job.scene.nodes, line)), dotText(summaryOf(line)));
        if (line.depth > 0)
            job.text += fmt::format("  n{} -> n{};\n", job.scene.nodes.parent(line.node).index, line.node.index);
    });
    job.text += "}\n";
}

void printJson(Job& job, const TreeOptions& options) {
    JsonWriter& json = job.json;
    json.key("nodes").beginArray();
    forEachLine(job, options, [&](const TreeLine& line) {
        json.beginObject().member("index", line.node.index).member("name", job.scene.nodes.name(line.node));
        writeNode(json, "parent", job.scene.nodes.parent(line.node));
        json.member("depth", line.depth).member("nodes", line.cost.nodes).member("triangles", line.cost.triangles);
        json.member("ownTriangles", line.cost.ownTriangles).key("carries").beginArray();
        for (const std::string& feature : line.features)
            json.value(feature);
        json.endArray().endObject();
    });
    json.endArray();
}

void reportTree(Job& job, const TreeOptions& options) {
    if (job.run.json)
        printJson(job, {options.depth});
    else if (job.run.format == "dot")
        printDot(job, options);
    else
        printText(job, options);
}

} // namespace

void declareTree(Tool& tool) {
    Command& command = tool.command("tree", "Show the hierarchy, with what each node carries and costs",
                                    {"scene-branches town.glb", "scene-branches tree town.glb --depth 1",
                                     "scene-branches tree town.glb --select windmill --format dot"});
    const auto options = std::make_shared<TreeOptions>();
    const auto all = std::make_shared<bool>();
    command.option("--depth", "N", options->depth, parseCount, "Show every node down to N levels below the roots");
    command.flag("--all", *all, "Show every node, however many there are");
    command.prepares([](const Run& run) {
        if (!run.format.empty() && run.format != "text" && run.format != "dot")
            throw Error("a tree's --format is text or dot, not '{}'", run.format);
    });
    command.reports([options, all](Job& job) { reportTree(job, {options->depth, !*all}); });
}

} // namespace scene::cli
