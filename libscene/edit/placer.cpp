#include "libscene/edit/placer.h"

#include "libscene/edit/affine.h"

#include <algorithm>
#include <utility>

namespace scene {
namespace {

constexpr std::string_view helperMark = "placement";

bool hasOneChild(const Nodes& nodes, NodeId node) {
    return nodes.firstChild(node) && nodes.firstChild(node) == nodes.lastChild(node);
}

/// Readers take a matrix apart in floats, and reject one that is flat or whose parts then miss it by 0.00005.
bool suitsMatrixForm(const Mat4& matrix) {
    constexpr double largestScale = 16;
    return inverseOf(matrix) &&
           std::max({glm::length(matrix[0]), glm::length(matrix[1]), glm::length(matrix[2])}) <= largestScale;
}

} // namespace

NodeId addHelper(Nodes& nodes, const Trs& local) {
    const NodeId helper = nodes.add({}, Transform(local));
    nodes.editTraits(helper).madeBy = helperMark;
    return helper;
}

bool isHelper(const Nodes& nodes, NodeId node) {
    const NodeTraits& traits = nodes.traits(node);
    return traits.madeBy == helperMark && nodes.name(node).empty() && !nodes.mesh(node) &&
           traits == NodeTraits{.range = traits.range, .madeBy = traits.madeBy};
}

NodeId behindHelpers(const Nodes& nodes, NodeId node) {
    while (isHelper(nodes, node) && hasOneChild(nodes, node))
        node = nodes.firstChild(node);
    return node;
}

void removeIdleHelpers(Nodes& nodes, std::span<const NodeId> candidates) {
    for (NodeId node : candidates)
        while (node && !nodes.removed(node) && !nodes.firstChild(node) && isHelper(nodes, node))
            nodes.remove(std::exchange(node, nodes.parent(node)));
}

void Placer::prepend(NodeId node, const Mat4& change) {
    if (change == Mat4(1) || prependInPlace(node, change))
        return;
    for (const Trs& factor : shearFreeFactors(change)) {
        const NodeId helper = addHelper(nodes_, factor);
        takePlace(helper, node);
        nodes_.link(node, helper);
    }
}

Mat4 Placer::takeHelpers(NodeId node) {
    Mat4 held(1);
    for (NodeId helper = nodes_.parent(node);
         helper && isHelper(nodes_, helper) && hasOneChild(nodes_, helper) && !channels_.moves(helper);
         helper = nodes_.parent(node)) {
        held = nodes_.local(helper).matrix() * held;
        takePlace(node, helper);
        nodes_.remove(helper);
    }
    return held;
}

bool Placer::prependInPlace(NodeId node, const Mat4& change) {
    const std::optional<Transform> own = changed(node, change);
    if (!own)
        return false;
    std::vector<std::pair<NodeId, Transform>> levels;
    for (const NodeId level : nodes_.traits(node).levels) {
        const std::optional<Transform> local = changed(level, change);
        if (!local || hasSeveralOwners(level) || !nodes_.traits(level).levels.empty())
            return false;
        levels.emplace_back(level, *local);
    }
    nodes_.setLocal(node, *own);
    for (const auto& [level, local] : levels)
        nodes_.setLocal(level, local);
    return true;
}

std::optional<Transform> Placer::changed(NodeId node, const Mat4& change) const {
    const bool onlyTranslates = Mat3(change) == Mat3(1);
    if (onlyTranslates ? channels_.drives(node, Property::translation) : channels_.moves(node))
        return std::nullopt;
    const Mat4 matrix = change * nodes_.local(node).matrix();
    const std::optional<Transform> local = isAffine(matrix) ? nodes_.local(node).replacedBy(matrix) : std::nullopt;
    if (local && local->states(Transform::matrixPart) && !onlyTranslates && !suitsMatrixForm(matrix))
        return Transform(local->trs());
    return local;
}

bool Placer::hasSeveralOwners(NodeId level) {
    if (owners_.empty())
        for (const NodeId node : nodes_.ids())
            if (!nodes_.removed(node))
                for (const NodeId owned : nodes_.traits(node).levels)
                    ++owners_[owned];
    return owners_[level] > 1;
}

/// A coverage range belongs to the place, since it is measured on the parent.
void Placer::takePlace(NodeId successor, NodeId node) {
    if (nodes_.loose(node))
        throw Error("node {} is not part of the scene, so it cannot be placed", nodes_.describe(node));
    nodes_.link(successor, nodes_.parent(node), node);
    if (nodes_.traits(node).range != CoverageRange()) {
        const CoverageRange range = std::exchange(nodes_.editTraits(node).range, {});
        nodes_.editTraits(successor).range = range;
    }
}

} // namespace scene
