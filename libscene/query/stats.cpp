#include "libscene/query/stats.h"

#include "libscene/query/bounds.h"
#include "libscene/query/collect.h"

#include <algorithm>

namespace scene {
namespace {

/// By mesh index.
std::vector<uint64_t> meshTriangles(const Scene& scene) {
    std::vector<uint64_t> triangles(scene.meshes.size());
    for (const MeshId mesh : scene.meshes.ids())
        for (const Primitive& primitive : scene.meshes[mesh].primitives)
            triangles[mesh.index] += triangleCount(scene, primitive);
    return triangles;
}

} // namespace

Stats statsOf(const Pose& pose, std::span<const NodeId> branches, const Display& display) {
    Stats stats;
    const Order& order = pose.order();
    for (const NodeId branch : branches) {
        stats.nodes += order.branch(branch).size();
        for (const NodeId node : order.branch(branch))
            stats.depth = std::max(stats.depth, order.depth(node) - order.depth(branch));
    }

    const Geometry geometry(pose);
    geometry.prepare(branches);
    traverse(pose, branches, display, [&](const Visit& visit) {
        const Drawn drawn = geometry.drawn(visit.node, visit.world);
        stats.drawCalls += drawn.parts.size();
        for (const Part& part : drawn.parts)
            stats.triangles += part.shape->triangleCount() * drawn.copies();
        addBounds(stats.bounds, drawn);
        return Directive::proceed;
    });
    return stats;
}

std::vector<Cost> branchCosts(const Pose& pose) {
    const Scene& scene = pose.scene();
    std::vector<bool> active(scene.nodes.size());
    traverse(pose, {}, [&](const Visit& visit) {
        active[visit.node.index] = true;
        return Directive::proceed;
    });

    const std::vector<uint64_t> triangles = meshTriangles(scene);
    std::vector<Cost> costs(scene.nodes.size());
    const std::span<const NodeId> staged = pose.order().staged();
    std::for_each(staged.rbegin(), staged.rend(), [&](NodeId node) {
        Cost& cost = costs[node.index];
        if (const MeshId mesh = scene.nodes.mesh(node))
            cost.ownTriangles = triangles[mesh.index] * copyCount(scene, node);
        cost.triangles += cost.ownTriangles;
        ++cost.nodes;
        if (const NodeId parent = scene.nodes.parent(node)) {
            costs[parent.index].nodes += cost.nodes;
            if (active[node.index] == active[parent.index] && pose.visible(node))
                costs[parent.index].triangles += cost.triangles;
        }
    });
    return costs;
}

} // namespace scene
