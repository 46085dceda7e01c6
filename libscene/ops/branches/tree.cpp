#include "libscene/ops/branches.h"
#include "libscene/query/collect.h"

#include <algorithm>

namespace scene {
namespace {

/// A tree of more nodes than this is folded.
constexpr size_t largestWholeTree = 1000;
constexpr size_t foldedLines = 200;
constexpr size_t foldedSiblings = 10;

struct Limits {
    uint32_t depth = UINT32_MAX;
    size_t siblings = SIZE_MAX;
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
                     const std::function<void(const TreeLine&)>& take) const {
        std::vector<TreeLine> pending;
        push(pending, branches, 0, limits);
        while (!pending.empty()) {
            TreeLine line = std::move(pending.back());
            pending.pop_back();
            if (line.foldedBranches == 0)
                line.features = features(line.node);
            take(line);
            if (line.foldedBranches == 0 && line.depth < limits.depth)
                push(pending, nodes_.children(line.node).toVector(), line.depth + 1, limits);
        }
    }

private:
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

    Cost total(std::span<const NodeId> branches) const {
        Cost sum;
        for (const NodeId branch : branches) {
            sum.nodes += costs_[branch.index].nodes;
            sum.triangles += costs_[branch.index].triangles;
        }
        return sum;
    }

    void push(std::vector<TreeLine>& pending, std::span<const NodeId> siblings, uint32_t depth,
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

} // namespace

bool listTree(const Scene& scene, const Selection& selection, const TreeOptions& options,
              const std::function<void(const TreeLine&)>& take) {
    const std::vector<NodeId> branches = selectBranches(scene, selection);
    const Tree tree(scene);
    const bool folds = options.fold && !options.depth && tree.nodeCount(branches) > largestWholeTree;
    tree.forEachLine(branches, folds ? tree.folded(branches) : Limits{options.depth.value_or(UINT32_MAX)}, take);
    return folds;
}

} // namespace scene
