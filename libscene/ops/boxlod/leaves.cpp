#include "libscene/ops/boxlod/leaves.h"

#include "libscene/base/parallel.h"
#include "libscene/query/bounds.h"

#include <unordered_set>

namespace scene::boxlod {
namespace {

void addCost(Object& object, const Drawn& drawn) {
    object.drawCalls += drawn.parts.size();
    for (const Part& part : drawn.parts)
        object.triangles += part.shape->triangleCount() * drawn.copies();
}

} // namespace

Object findLeaves(const Geometry& geometry, std::span<const NodeId> roots,
                  const std::vector<bool>& visibilityAnimated) {
    const Pose& pose = geometry.pose();
    const Nodes& nodes = pose.scene().nodes;
    struct Showing {
        bool atRest = true;
        bool always = true;
    };
    std::vector<Showing> showing(1);
    Object object;
    uint32_t fork = 0;

    const Visitor collect = [&](const Visit& visit) {
        const bool visible = pose.visible(visit.node);
        const bool toggled = visibilityAnimated[visit.node.index];
        if (!visible && !toggled)
            return Directive::prune;
        showing.resize(visit.depth + 1);
        showing.push_back({showing.back().atRest && visible, showing.back().always && !toggled});
        if (nodes.traits(visit.node).light && showing.back().atRest)
            object.lights.push_back(visit.node);

        fork = std::min(fork, visit.depth);
        const Drawn drawn = geometry.drawn(visit.node, visit.world);
        if (drawn.parts.empty())
            return Directive::proceed;
        if (showing.back().atRest)
            addCost(object, drawn);
        for (uint32_t copy = 0; copy < drawn.copies(); ++copy) {
            object.leaves.push_back({visit.node, copy, fork, !showing.back().always, showing.back().atRest});
            // A node's children fork one below it, and its copies are closer still.
            fork = visit.depth + 2;
        }
        return Directive::proceed;
    };

    for (const NodeId& root : roots) {
        const size_t leaves = object.leaves.size();
        const size_t lights = object.lights.size();
        traverse(pose, {&root, 1}, {.showHidden = true}, collect);
        if (object.leaves.size() > leaves)
            object.roots.push_back(root);
        else
            object.lights.resize(lights);
    }
    return object;
}

std::vector<const Part*> partsOf(const Geometry& geometry, std::span<const Object> objects) {
    const Scene& scene = geometry.pose().scene();
    std::vector<bool> seenPlain(scene.meshes.size());
    std::unordered_set<const Part*> seen;
    std::vector<const Part*> parts;
    for (const Object& object : objects) {
        for (const Leaf& leaf : object.leaves) {
            const uint32_t mesh = scene.nodes.mesh(leaf.node).index;
            const bool plain = !scene.nodes.hasTraits(leaf.node);
            if (leaf.copy > 0 || (plain && seenPlain[mesh]))
                continue;
            seenPlain[mesh] = seenPlain[mesh] || plain;
            for (const Part& part : geometry.drawn(leaf.node).parts)
                if (seen.insert(&part).second)
                    parts.push_back(&part);
        }
    }
    return parts;
}

void measureLeaves(const Geometry& geometry, const Surfaces& surfaces, std::span<Leaf> leaves) {
    // Lines and points have no area, and must still colour a box of their own.
    constexpr double leastArea = 1e-18;
    parallelFor(leaves.size(), 64, [&](size_t index) {
        Leaf& leaf = leaves[index];
        const Drawn drawn = drawnBy(geometry, leaf);
        addBounds(leaf.bounds, drawn);
        for (const Part& part : drawn.parts)
            leaf.appearance.add(surfaces.appearance(part),
                                std::max(surfaces.surface(part).area(drawn.world), leastArea));
    });
}

Drawn drawnBy(const Geometry& geometry, const Leaf& leaf) {
    const Drawn all = geometry.drawn(leaf.node);
    return {.parts = all.parts, .world = all.worldFromShape(leaf.copy)};
}

Box Members::bounds() const {
    Box box;
    for (const uint32_t index : indices)
        box.add(leaves[index].bounds);
    return box;
}

Appearance Members::appearance() const {
    Appearance sum;
    for (const uint32_t index : indices)
        sum.add(leaves[index].appearance);
    return sum;
}

} // namespace scene::boxlod
