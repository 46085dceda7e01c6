#include "tools/common/shown_branches.h"

#include "libscene/query/order.h"
#include "libscene/query/select.h"

namespace scene::cli {
namespace {

void emptyBranches(Nodes& nodes, std::span<const NodeId> branches) {
    std::vector<NodeId> inside;
    const Order order(nodes);
    for (const NodeId branch : independentBranches(order, branches))
        inside.insert(inside.end(), order.branch(branch).begin(), order.branch(branch).end());
    for (const NodeId node : inside) {
        nodes.setMesh(node, MeshId());
        nodes.editTraits(node).emitters.clear();
        nodes.editTraits(node).levels.clear();
    }
}

} // namespace

std::optional<std::vector<NodeId>> shownBranches(Job& job) {
    std::optional<std::vector<NodeId>> branches;
    if (!job.run.select.empty())
        branches = job.branches();
    else if (!job.run.exclude.empty())
        job.matches(); // Refuses a selector that matches nothing.
    if (!job.run.exclude.empty())
        emptyBranches(job.scene.nodes, matchNodes(job.scene, job.run.exclude).nodes);
    return branches;
}

} // namespace scene::cli
