#include "libscene/ops/branches.h"

#include "libscene/edit/placer.h"
#include "libscene/query/collect.h"

#include <algorithm>

namespace scene {
namespace {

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

} // namespace

BranchStats branchStats(const Pose& pose, std::span<const NodeId> branches, const Display& display) {
    const Stats stats = statsOf(pose, branches, display);
    const Objects objects = collectObjects(pose.scene(), branches);
    return {stats, objects.meshes.size(), objects.materials.size(), objects.textures.size()};
}

RemoveReport removeSelection(Scene& scene, const Selection& selection) {
    const std::vector<NodeId> branches = selectBranches(scene, selection);
    return removeBranches(scene, branches, excludedWithin(scene, branches, selection.exclude));
}

void stripSelection(Scene& scene, const Selection& selection, const Components& components) {
    if (!selection.empty())
        return stripBranches(scene, selectBranches(scene, selection), components);
    stripStage(scene, components);
    if (components.extras)
        stripFileExtras(scene);
}

SetReport setOnSelection(Scene& scene, const Selection& selection, const SetOptions& options) {
    const std::vector<NodeId> groups =
        selection.empty() ? scene.nodes.roots().toVector() : selectNodes(scene, selection);
    Behaviour behaviour = options.behaviour;
    if (options.choice) {
        behaviour.shownChildren.emplace();
        for (const NodeId group : groups)
            for (const NodeId child : chosenChildren(scene.nodes, group, *options.choice))
                behaviour.shownChildren->insert(child);
    }
    SetReport report{groups.size(), setBehaviour(scene, groups, behaviour)};
    setExtras(scene, groups, options.extras);
    return report;
}

} // namespace scene
