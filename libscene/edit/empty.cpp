#include "libscene/edit/empty.h"

#include "libscene/query/order.h"

namespace scene {

void emptyBranches(Scene& scene, std::span<const NodeId> branches) {
    Nodes& nodes = scene.nodes;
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

} // namespace scene
