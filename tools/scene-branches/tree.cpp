#include "libscene/query/collect.h"
#include "libscene/query/stats.h"
#include "tools/common/text.h"
#include "tools/scene-branches/commands.h"
#include "tools/scene-branches/report.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace scene::cli {
namespace {

/// A tree of more nodes than this is folded, unless a depth is given.
constexpr size_t largestWholeTree = 1000;
constexpr size_t foldedLines = 200;
constexpr size_t foldedSiblings = 10;
/// Below this depth a line states its depth instead of being indented further.
constexpr uint32_t deepestIndent = 24;

struct TreeOptions {
    std::optional<uint32_t> depth;
    bool all = false;
};

struct Limits {
    uint32_t depth = UINT32_MAX;
    size_t siblings = SIZE_MAX;
};

/// A node, or a run of siblings that is folded into one line.
struct Line {
    NodeId node;
    uint32_t depth = 0;
    bool last = false;
    /// Zero for a single node.
    size_t foldedBranches = 0;
    Cost cost;
};

class Tree {
public:
    explicit Tree(const Scene& scene)
        : scene_(scene), nodes_(scene.nodes), costs_(branchCosts(Pose(scene))), animated_(nodes_.size()),
          joint_(nodes_.size()) {
        for (const AnimationId animation : scene.animations.ids())
            for (const Channel& channel : scene.animations[animation].channels)
                if (channel.node)
                    animated_[channel.node.index] = true;
        for (const SkinId skin : scene.skins.ids())
            for (const NodeId joint : scene.skins[skin].joints)
                joint_[joint.index] = true;
    }

    size_t nodeCount(std::span<const NodeId> branches) const { return total(branches).nodes; }

    /// As deep as fits `foldedLines`.
    Limits folded(std::vector<NodeId> level) const {
        level.resize(std::min(level.size(), foldedSiblings));
        Limits limits{0, foldedSiblings};
        for (size_t lines = level.size(); !level.empty(); ++limits.depth) {
            std::vector<NodeId> below;
            for (const NodeId node : level) {
                const std::vector<NodeId> children = nodes_.children(node).toVector();
                std::copy_n(children.begin(), std::min(children.size(), foldedSiblings), std::back_inserter(below));
            }
            lines += below.size();
            if (lines > foldedLines)
                break;
            level = std::move(below);
        }
        return limits;
    }

    void forEachLine(std::span<const NodeId> branches, const Limits& limits,
                     const std::function<void(const Line&)>& take) const {
        std::vector<Line> pending;
        push(pending, branches, 0, limits);
        while (!pending.empty()) {
            const Line line = pending.back();
            pending.pop_back();
            take(line);
            if (line.foldedBranches == 0 && line.depth < limits.depth)
                push(pending, nodes_.children(line.node).toVector(), line.depth + 1, limits);
        }
    }

    /// What the node carries and how it behaves, a few words for each.
    std::vector<std::string> features(NodeId node) const {
        const NodeTraits& traits = nodes_.traits(node);
        std::vector<std::string> words;
        const auto add = [&](bool has, std::string_view word) {
            if (has)
                words.emplace_back(word);
        };
        const auto addNamed = [&](std::string_view noun, const auto& table, auto id) {
            if (id)
                words.push_back(table[id].name.empty() ? fmt::format("{} #{}", noun, id.index)
                                                       : fmt::format("{} '{}'", noun, table[id].name));
        };
        addNamed("mesh", scene_.meshes, nodes_.mesh(node));
        addNamed("skin", scene_.skins, traits.skin);
        addNamed("camera", scene_.cameras, traits.camera);
        addNamed("light", scene_.lights, traits.light);
        addNamed("material", scene_.materials, traits.material);
        for (const EmitterId emitter : traits.emitters)
            addNamed("sound", scene_.emitters, emitter);
        if (!traits.instances.empty())
            words.push_back(counted(copyCount(scene_, node), "instance"));
        if (!traits.levels.empty())
            words.push_back(counted(traits.levels.size() + 1, "detail level"));
        if (traits.range != CoverageRange())
            words.push_back(fmt::format("coverage {}:{}", traits.range.min, traits.range.max));
        if (traits.mask != fullMask)
            words.push_back(fmt::format("mask {:#x}", traits.mask));
        if (!traits.madeBy.empty())
            words.push_back("made by " + traits.madeBy);
        add(joint_[node.index], "joint");
        add(animated_[node.index], "animated");
        add(!traits.visible, "invisible");
        add(traits.optimize, "optimize");
        add(!traits.extras.empty(), "extras");
        return words;
    }

    std::string title(const Line& line) const {
        return line.foldedBranches > 0 ? fmt::format("… {} more", grouped(line.foldedBranches))
                                       : printable(labelOf(nodes_, line.node));
    }

    std::string summary(const Line& line) const {
        std::vector<std::string> words = line.foldedBranches > 0 ? std::vector<std::string>() : features(line.node);
        if (line.cost.nodes > 1)
            words.push_back(counted(line.cost.nodes, "node"));
        if (line.cost.triangles > 0)
            words.push_back(counted(line.cost.triangles, "triangle"));
        return printable(fmt::format("{}", fmt::join(words, ", ")));
    }

private:
    Cost total(std::span<const NodeId> branches) const {
        Cost sum;
        for (const NodeId branch : branches) {
            sum.nodes += costs_[branch.index].nodes;
            sum.triangles += costs_[branch.index].triangles;
        }
        return sum;
    }

    void push(std::vector<Line>& pending, std::span<const NodeId> siblings, uint32_t depth,
              const Limits& limits) const {
        const size_t shown = std::min(siblings.size(), limits.siblings);
        if (const auto rest = siblings.subspan(shown); !rest.empty())
            pending.push_back({rest.front(), depth, true, rest.size(), total(rest)});
        for (size_t place = shown; place-- > 0;)
            pending.push_back({siblings[place], depth, place + 1 == siblings.size(), 0, costs_[siblings[place].index]});
    }

    const Scene& scene_;
    const Nodes& nodes_;
    std::vector<Cost> costs_;
    std::vector<bool> animated_;
    std::vector<bool> joint_;
};

void printText(Job& job, const Tree& tree, std::span<const NodeId> branches, const Limits& limits) {
    std::array<bool, deepestIndent + 1> moreFollow{};
    tree.forEachLine(branches, limits, [&](const Line& line) {
        const uint32_t indent = std::min(line.depth, deepestIndent);
        moreFollow.at(indent) = !line.last;
        for (uint32_t depth = 1; depth < indent; ++depth)
            job.text += moreFollow.at(depth) ? "│ " : "  ";
        if (line.depth > deepestIndent)
            job.text += fmt::format("[{}] ", line.depth);
        else if (line.depth > 0)
            job.text += line.last ? "└ " : "├ ";
        const std::string summary = tree.summary(line);
        job.text += tree.title(line) + (summary.empty() ? "\n" : "  (" + summary + ")\n");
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

void printDot(Job& job, const Tree& tree, std::span<const NodeId> branches, const Limits& limits) {
    job.text = "digraph scene {\n  rankdir=LR;\n  node [shape=box];\n";
    tree.forEachLine(branches, limits, [&](const Line& line) {
        job.text += fmt::format("  n{} [label=\"{}\\n{}\"];\n", line.node.index, dotText(tree.title(line)),
                                dotText(tree.summary(line)));
        if (line.depth > 0)
            job.text += fmt::format("  n{} -> n{};\n", job.scene.nodes.parent(line.node).index, line.node.index);
    });
    job.text += "}\n";
}

void printJson(Job& job, const Tree& tree, std::span<const NodeId> branches, const Limits& limits) {
    JsonWriter& json = job.json;
    json.key("nodes").beginArray();
    tree.forEachLine(branches, limits, [&](const Line& line) {
        json.beginObject().member("index", line.node.index).member("name", job.scene.nodes.name(line.node));
        writeNode(json, "parent", job.scene.nodes.parent(line.node));
        json.member("depth", line.depth).member("nodes", line.cost.nodes).member("triangles", line.cost.triangles);
        json.member("ownTriangles", line.cost.ownTriangles).key("carries").beginArray();
        for (const std::string& feature : tree.features(line.node))
            json.value(feature);
        json.endArray().endObject();
    });
    json.endArray();
}

void reportTree(Job& job, const TreeOptions& options) {
    const std::vector<NodeId> branches = job.branches();
    const Tree tree(job.scene);
    Limits limits{options.depth.value_or(UINT32_MAX)};
    if (!options.depth && !options.all && !job.run.json && tree.nodeCount(branches) > largestWholeTree) {
        limits = tree.folded(branches);
        job.notes.add(Code::remark, "the tree is folded; --select, --depth and --all show more");
    }
    if (job.run.json)
        printJson(job, tree, branches, limits);
    else if (job.run.format == "dot")
        printDot(job, tree, branches, limits);
    else
        printText(job, tree, branches, limits);
}

} // namespace

void declareTree(Tool& tool) {
    Command& command = tool.command("tree", "Show the hierarchy, with what each node carries and costs",
                                    {"scene-branches town.glb", "scene-branches tree town.glb --depth 1",
                                     "scene-branches tree town.glb --select windmill --format dot"});
    const auto options = std::make_shared<TreeOptions>();
    command.option("--depth", "N", options->depth, parseCount, "Show every node down to N levels below the roots");
    command.flag("--all", options->all, "Show every node, however many there are");
    command.prepares([](const Run& run) {
        if (!run.format.empty() && run.format != "text" && run.format != "dot")
            throw Error("a tree's --format is text or dot, not '{}'", run.format);
    });
    command.reports([options](Job& job) { reportTree(job, *options); });
}

} // namespace scene::cli
