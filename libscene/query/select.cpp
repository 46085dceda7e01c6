#include "libscene/query/select.h"

#include "libscene/base/json.h"
#include "libscene/query/order.h"

#include <algorithm>

#include <fnmatch.h>

namespace scene {
namespace {

using Test = std::function<bool(NodeId)>;

/// A pattern that is looked at once, since it is tried on every node.
class Glob {
public:
    explicit Glob(std::string pattern) : pattern_(std::move(pattern)), wildAt_(pattern_.find_first_of("*?[\\")) {}

    bool matches(const std::string& name) const {
        if (wildAt_ == std::string::npos || name == pattern_)
            return name == pattern_;
        if (name.compare(0, wildAt_, pattern_, 0, wildAt_) != 0)
            return false;
        const bool anyEnding = wildAt_ + 1 == pattern_.size() && pattern_.back() == '*';
        return anyEnding || ::fnmatch(pattern_.c_str(), name.c_str(), 0) == 0;
    }

private:
    std::string pattern_;
    size_t wildAt_;
};

/// Matches a path from the top down. Call it for each node in depth-first order.
class PathTest {
public:
    PathTest(const Nodes& nodes, const Order& order, std::string pattern)
        : nodes_(nodes), order_(order), pattern_(std::move(pattern)), starts_{0, 1} {
        if (!pattern_.ends_with('/'))
            pattern_ += '/';
    }

    bool operator()(NodeId node) {
        const size_t depth = order_.depth(node);
        starts_.resize(depth + 2);
        offsets_.resize(starts_.back());
        for (size_t i = starts_[depth]; i < starts_[depth + 1]; ++i)
            advance(offsets_[i], node);
        const auto own = offsets_.begin() + static_cast<ptrdiff_t>(starts_.back());
        std::sort(own, offsets_.end());
        offsets_.erase(std::unique(own, offsets_.end()), offsets_.end());
        starts_.push_back(offsets_.size());
        return starts_[depth + 2] > starts_[depth + 1] && offsets_.back() == pattern_.size();
    }

private:
    /// Adds where the pattern stands once the step at `offset` has taken this node.
    void advance(size_t offset, NodeId node) {
        for (; pattern_.compare(offset, 3, "**/") == 0; offset += 3)
            offsets_.insert(offsets_.end(), {offset, offset + 3});
        if (offset == pattern_.size())
            return;
        const std::string& name = nodes_.name(node);
        const size_t end = pattern_.find('/', offset);
        const std::string step = pattern_.substr(offset, end - offset);
        if (Glob(step).matches(name) || (step.starts_with('#') && step == fmt::format("#{}", node.index)))
            offsets_.push_back(end + 1);
        // A name may hold slashes itself.
        if (pattern_.compare(offset, name.size(), name) == 0 && pattern_[offset + name.size()] == '/')
            offsets_.push_back(offset + name.size() + 1);
    }

    const Nodes& nodes_;
    const Order& order_;
    std::string pattern_;
    /// For each depth on the way down, the places in the pattern that the path so far can have reached.
    std::vector<size_t> offsets_{1};
    std::vector<size_t> starts_;
};

Test typeTest(const Scene& scene, const std::string& type) {
    const Nodes& nodes = scene.nodes;
    std::vector<bool> isJoint(nodes.size());
    for (const SkinId skin : scene.skins.ids())
        for (const NodeId joint : scene.skins[skin].joints)
            isJoint[joint.index] = true;
    const std::vector<std::pair<std::string_view, Test>> types{
        {"mesh", [&nodes](NodeId node) { return static_cast<bool>(nodes.mesh(node)); }},
        {"camera", [&nodes](NodeId node) { return static_cast<bool>(nodes.traits(node).camera); }},
        {"light", [&nodes](NodeId node) { return static_cast<bool>(nodes.traits(node).light); }},
        {"joint", [isJoint](NodeId node) { return isJoint[node.index]; }},
        {"sound", [&nodes](NodeId node) { return !nodes.traits(node).emitters.empty(); }}};
    for (const auto& [name, test] : types)
        if (name == type)
            return test;
    if (type != "empty")
        throw Error("'type:{}' is not one of mesh, camera, light, joint, sound and empty", type);
    return [types](NodeId node) {
        return std::none_of(types.begin(), types.end(), [&](const auto& other) { return other.second(node); });
    };
}

Test materialTest(const Scene& scene, const std::string& pattern) {
    const Glob glob(pattern);
    std::vector<bool> drawsIt(scene.meshes.size());
    for (const MeshId mesh : scene.meshes.ids())
        for (const Primitive& primitive : scene.meshes[mesh].primitives)
            if (const MaterialId material = primitive.material)
                if (glob.matches(scene.materials[material].name) || pattern == fmt::format("#{}", material.index))
                    drawsIt[mesh.index] = true;
    return [&nodes = scene.nodes, drawsIt](NodeId node) { return nodes.mesh(node) && drawsIt[nodes.mesh(node).index]; };
}

Test extraTest(const Nodes& nodes, const std::string& condition) {
    const size_t equals = condition.find('=');
    return [&nodes, condition, equals, parser = std::make_shared<JsonParser>()](NodeId node) {
        if (nodes.traits(node).extras.empty())
            return false;
        const Json& value = parser->parse(nodes.traits(node).extras)[condition.substr(0, equals)];
        if (!value || equals == std::string::npos)
            return static_cast<bool>(value);
        const std::string wanted = condition.substr(equals + 1);
        char* end = nullptr;
        if (value.isNumber() && !wanted.empty() && std::strtod(wanted.c_str(), &end) == value.number())
            return *end == '\0';
        return Glob(wanted).matches(std::string(value.isString() ? value.string() : value.text()));
    };
}

Test testFor(const Scene& scene, const Order& order, const std::string& selector) {
    const Nodes& nodes = scene.nodes;
    const std::string argument = selector.substr(selector.find(':') + 1);
    if (selector.starts_with('/'))
        return PathTest(nodes, order, selector);
    if (selector.starts_with("material:"))
        return materialTest(scene, argument);
    if (selector.starts_with("extra:"))
        return extraTest(nodes, argument);
    if (selector.starts_with("type:") && std::none_of(order.staged().begin(), order.staged().end(),
                                                      [&](NodeId node) { return nodes.name(node) == selector; }))
        return typeTest(scene, toLower(argument));
    if (selector.size() > 1 && selector.starts_with('#') &&
        selector.find_first_not_of("0123456789", 1) == std::string::npos)
        return [index = std::strtoull(&selector[1], nullptr, 10)](NodeId node) { return node.index == index; };
    return [&nodes, glob = Glob(selector)](NodeId node) { return glob.matches(nodes.name(node)); };
}

Matches match(const Scene& scene, const Order& order, std::span<const std::string> select,
              std::span<const std::string> exclude) {
    Matches matches;
    std::vector<bool> chosen(scene.nodes.size(), select.empty());
    const auto apply = [&](std::span<const std::string> selectors, bool choice) {
        for (const std::string& selector : selectors) {
            const Test test = testFor(scene, order, selector);
            bool any = false;
            for (const NodeId node : order.staged()) {
                if (test(node) || scene.nodes.name(node) == selector) {
                    chosen[node.index] = choice;
                    any = true;
                }
            }
            if (!any)
                matches.unmatched.push_back(selector);
        }
    };
    apply(select, true);
    apply(exclude, false);
    for (const NodeId node : order.staged())
        if (chosen[node.index])
            matches.nodes.push_back(node);
    return matches;
}

template <class Row>
std::vector<std::string_view> namesIn(const Table<Row>& table) {
    std::vector<std::string_view> names;
    for (const Id<Row> id : table.ids())
        names.emplace_back(table[id].name);
    return names;
}

[[noreturn]] void failToMatch(const Scene& scene, const Order& order, std::string_view selector) {
    std::string_view typed = selector;
    std::vector<std::string_view> names;
    if (selector.starts_with("material:")) {
        typed.remove_prefix(typed.find(':') + 1);
        names = namesIn(scene.materials);
    } else {
        typed.remove_prefix(typed.rfind('/') + 1);
        for (const NodeId node : order.staged())
            names.emplace_back(scene.nodes.name(node));
    }
    throw Error("no node matches '{}'{}", selector, suggestion(typed, names));
}

std::vector<NodeId> mustMatch(const Scene& scene, const Order& order, const Selection& selection) {
    Matches found = match(scene, order, selection.select, selection.exclude);
    if (!found.unmatched.empty())
        failToMatch(scene, order, found.unmatched.front());
    if (found.nodes.empty() && !selection.empty())
        throw Error("--exclude leaves nothing selected");
    return std::move(found.nodes);
}

/// All but some branches: the largest branches that neither hold one of them nor lie in one.
std::vector<NodeId> allBut(const Nodes& nodes, const Order& order, std::span<const NodeId> excluded) {
    std::vector<bool> touched(nodes.size());
    for (const NodeId branch : independentBranches(order, excluded)) {
        for (const NodeId node : order.branch(branch))
            touched[node.index] = true;
        for (NodeId above = nodes.parent(branch); above && !touched[above.index]; above = nodes.parent(above))
            touched[above.index] = true;
    }
    std::vector<NodeId> rest(order.staged().begin(), order.staged().end());
    std::erase_if(rest, [&](NodeId node) { return touched[node.index]; });
    return rest;
}

} // namespace

std::vector<NodeId> selectNodes(const Scene& scene, const Selection& selection) {
    return mustMatch(scene, Order(scene.nodes), selection);
}

std::vector<NodeId> selectBranches(const Scene& scene, const Selection& selection) {
    if (selection.empty())
        return scene.nodes.roots().toVector();
    const Order order(scene.nodes);
    std::vector<NodeId> nodes = mustMatch(scene, order, selection);
    if (selection.select.empty())
        nodes = allBut(scene.nodes, order, match(scene, order, selection.exclude, {}).nodes);
    if (nodes.empty())
        throw Error("--exclude leaves no whole branch selected");
    return independentBranches(order, nodes);
}

NodeId selectNode(const Scene& scene, const std::string& selector) {
    const std::vector<NodeId> nodes = selectNodes(scene, {.select = {selector}});
    if (nodes.size() > 1)
        throw Error("'{}' must match one node, but matches {}, among them {} and {}; use a path or an index", selector,
                    nodes.size(), scene.nodes.describe(nodes[0]), scene.nodes.describe(nodes[1]));
    return nodes.front();
}

std::vector<NodeId> excludedWithin(const Scene& scene, std::span<const NodeId> branches,
                                   std::span<const std::string> exclude) {
    if (exclude.empty())
        return {};
    const Order order(scene.nodes);
    std::vector<bool> inside(scene.nodes.size());
    for (const NodeId branch : branches)
        for (const NodeId node : order.branch(branch))
            inside[node.index] = true;
    std::vector<NodeId> excluded = match(scene, order, exclude, {}).nodes;
    std::erase_if(excluded, [&](NodeId node) { return !inside[node.index]; });
    return independentBranches(order, excluded);
}

Matches matchNodes(const Scene& scene, std::span<const std::string> select, std::span<const std::string> exclude) {
    return match(scene, Order(scene.nodes), select, exclude);
}

std::vector<NodeId> findNodes(const Scene& scene, const Selection& selection, const FindOptions& options) {
    const Order order(scene.nodes);
    std::vector<NodeId> found = match(scene, order, selection.select, selection.exclude).nodes;
    if (options.under)
        std::erase_if(found, [&](NodeId node) { return !order.contains(options.under, node); });
    if (options.independent)
        found = independentBranches(order, found);
    return found;
}

StageId findStage(const Scene& scene, const std::string& wanted) {
    for (const StageId stage : scene.stages.ids())
        if (scene.stages[stage].name == wanted)
            return stage;
    for (const StageId stage : scene.stages.ids())
        if (std::to_string(stage.index) == wanted)
            return stage;
    throw Error(At("--scene"), "no scene has the name or index '{}'; the file has {}{}", wanted, scene.stages.size(),
                suggestion(wanted, namesIn(scene.stages)));
}

bool matchesName(const std::string& pattern, const std::string& name) {
    return Glob(pattern).matches(name);
}

} // namespace scene
