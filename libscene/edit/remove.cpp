#include "libscene/edit/remove.h"

#include "libscene/edit/placer.h"
#include "libscene/edit/survivors.h"
#include "libscene/edit/unshare.h"
#include "libscene/query/collect.h"

#include <algorithm>

namespace scene {

RemoveReport removeBranches(Scene& scene, std::span<const NodeId> branches, std::span<const NodeId> spared) {
    RemoveReport report;
    if (branches.empty())
        return report;
    unshare(scene, branches);
    std::vector<NodeId> parents;
    for (const NodeId branch : branches)
        parents.push_back(scene.nodes.parent(branch));

    std::vector<NodeId> kept = allHierarchies(scene);
    kept.insert(kept.end(), spared.begin(), spared.end());
    const std::vector<Fate> fates = fatesKeeping(scene, kept, branches);
    if (const auto bare = std::ranges::find(fates, Fate::bare); bare != fates.end())
        report.notes.add(Code::kept,
                         "kept {} of the nodes, such as {}, but bare: they are joints or parents of "
                         "what remains, or an extension needs them",
                         std::ranges::count(fates, Fate::bare), scene.nodes.describe(NodeId(bare - fates.begin())));
    report.removedNodes = applyFates(scene, fates);
    removeIdleHelpers(scene.nodes, parents);
    return report;
}

} // namespace scene
