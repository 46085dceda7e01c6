#include "tools/scene-branches/cutting.h"

#include "formats/map/place.h"
#include "libscene/edit/affine.h"
#include "libscene/edit/remove.h"
#include "libscene/query/order.h"
#include "libscene/query/select.h"

namespace scene::cli {

void addFrameOptions(Command& command, ExtractOptions& options) {
    command.flag("--local", options.local, "Restart at each branch's own frame, instead of keeping its world position");
    command.flag("--center", options.center, "Put the bottom centre of what is drawn at the origin");
}

std::vector<NodeId> excludedWithin(const Job& job, std::span<const NodeId> branches) {
    if (job.run.exclude.empty())
        return {};
    const Order order(job.scene.nodes);
    std::vector<bool> inside(job.scene.nodes.size());
    for (const NodeId branch : branches)
        for (const NodeId node : order.branch(branch))
            inside[node.index] = true;
    std::vector<NodeId> excluded = matchNodes(job.scene, job.run.exclude).nodes;
    std::erase_if(excluded, [&](NodeId node) { return !inside[node.index]; });
    return independentBranches(order, excluded);
}

std::vector<NodeId> branchesToKeep(Job& job) {
    std::vector<NodeId> branches = job.branches();
    // The ancestors of an excluded branch stay, with all that they carry.
    if (job.run.select.empty())
        branches = job.scene.nodes.roots().toVector();
    removeBranches(job.scene, excludedWithin(job, branches));
    std::erase_if(branches, [&](NodeId branch) { return job.scene.nodes.removed(branch); });
    return branches;
}

Mat4 extractOnMap(Scene& scene, std::span<const NodeId> branches, const ExtractOptions& options, Notes& notes) {
    const Mat4 placement = extractBranches(scene, branches, options);
    map::followMove(scene, options.local && branches.size() > 1 ? std::nullopt : inverseOf(placement), notes);
    return placement;
}

} // namespace scene::cli
