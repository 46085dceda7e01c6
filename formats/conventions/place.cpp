#include "formats/conventions/place.h"

#include "libscene/edit/affine.h"
#include "libscene/edit/placer.h"

namespace scene {
namespace {

/// Matrices are often written with five or six digits, and their rounding is worth neither a node nor a scale.
std::vector<Trs> factorsOf(const Mat4& local) {
    Trs parts = Transform(local).trs();
    for (int axis = 0; axis < 3; ++axis)
        if (std::abs(parts.scale[axis] - 1) < 1e-6)
            parts.scale[axis] = 1;
    const Mat4 near = parts.matrix();
    for (int axis = 0; axis < 3; ++axis)
        if (!(glm::distance(near[axis], local[axis]) <= 2e-5 * glm::length(local[axis])))
            return shearFreeFactors(local);
    return {parts};
}

} // namespace

void linkPlaced(Nodes& nodes, NodeId node, NodeId parent, const Mat4& local) {
    if (!isAffine(local))
        throw Error("the transform of node '{}' is not finite", nodes.name(node));
    const std::vector<Trs> factors = factorsOf(local);
    if (factors.size() > 1) {
        const NodeId helper = addHelper(nodes, factors.front());
        nodes.link(helper, parent);
        parent = helper;
    }
    nodes.setLocal(node, Transform(factors.back()));
    nodes.link(node, parent);
}

NodeId addPlaced(Nodes& nodes, NodeId parent, std::string name, const Mat4& local) {
    const NodeId node = nodes.add(std::move(name));
    linkPlaced(nodes, node, parent, local);
    return node;
}

} // namespace scene
