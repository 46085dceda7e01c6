#include "libscene/ops/terrain/reshape.h"

#include "libscene/base/parallel.h"
#include "libscene/edit/unshare.h"

#include <algorithm>

namespace scene {
namespace {

/// The nodes with meshes in `branches` and in their detail levels.
std::vector<NodeId> meshNodes(const Scene& scene, const Order& order, std::span<const NodeId> branches) {
    std::unordered_map<NodeId, size_t> owners;
    for (const NodeId node : order.all())
        for (const NodeId level : scene.nodes.traits(node).levels)
            ++owners[level];
    std::vector<NodeId> nodes;
    std::vector<NodeId> roots(branches.begin(), branches.end());
    for (size_t next = 0; next < roots.size(); ++next) {
        for (const NodeId node : order.branch(roots[next])) {
            if (scene.nodes.mesh(node))
                nodes.push_back(node);
            for (const NodeId level : scene.nodes.traits(node).levels) {
                if (owners[level] > 1)
                    throw Error("node {} shares a detail level with another, so it cannot follow the terrain",
                                scene.nodes.describe(node));
                roots.push_back(level);
            }
        }
    }
    return nodes;
}

void checkReshapable(const Scene& scene, NodeId node, const Mat4& world) {
    const NodeTraits& traits = scene.nodes.traits(node);
    if (traits.skin || !traits.instances.empty())
        throw Error("node {} is {}, so its vertices cannot follow the terrain; leave it out of the selection",
                    scene.nodes.describe(node), traits.skin ? "skinned" : "instanced");
    if (!std::isnormal(glm::determinant(Mat3(world))))
        throw Error("node {} has a scale of zero, so its vertices cannot follow the terrain",
                    scene.nodes.describe(node));
}

struct NodeChange {
    std::vector<std::pair<uint32_t, NewGeometry>> primitives;
    bool missed = false;
    size_t upright = 0;
};

NodeChange reshapeNode(const Geometry& geometry, NodeId node, const Vec3& up, const Reshaper& reshape) {
    const Drawn drawn = geometry.drawn(node);
    checkReshapable(geometry.pose().scene(), node, drawn.world);
    const Mat3 localFromWorld = glm::inverse(Mat3(drawn.world));
    NodeChange change;
    for (const Part& part : drawn.parts) {
        std::vector<Vec3> points;
        points.reserve(part.shape->positions.size());
        for (const Vec3f& position : part.shape->positions)
            points.push_back(transformPoint(drawn.world, position));
        Reshaped reshaped = reshape(*part.shape, std::move(points));
        change.missed |= reshaped.missed;
        change.upright += reshaped.upright;
        NewGeometry result{*part.shape,
                           {},
                           std::move(reshaped.interpolants),
                           std::move(reshaped.indices),
                           glm::normalize(up * Mat3(drawn.world))};
        result.positions.reserve(reshaped.worldPositions.size());
        for (const Vec3& point : reshaped.worldPositions)
            result.positions.emplace_back(localFromWorld * (point - Vec3(drawn.world[3])));
        if (!result.changesNothing())
            change.primitives.emplace_back(part.primitiveIndex, std::move(result));
    }
    return change;
}

/// `users` counts the nodes of each mesh.
void apply(Scene& scene, NodeId node, const NodeChange& change, std::vector<uint32_t>& users) {
    const MeshId old = scene.nodes.mesh(node);
    Mesh mesh = scene.meshes[old];
    for (const auto& [index, geometry] : change.primitives)
        mesh.primitives[index] =
            geometry.indices.empty() ? Primitive() : rebuildPrimitive(scene, mesh.primitives[index], geometry);
    std::erase_if(mesh.primitives, [](const Primitive& primitive) { return primitive.attributes.empty(); });
    if (mesh.primitives.empty())
        scene.nodes.setMesh(node, {});
    else if (users[old.index] > 1)
        scene.nodes.setMesh(node, scene.meshes.add(std::move(mesh)));
    else
        scene.meshes.edit(old) = std::move(mesh);
    --users[old.index];
}

} // namespace

TerrainReport reshapeMeshes(Scene& scene, const Terrain& terrain, std::span<const NodeId> branches, const Vec3& up,
                            OnMiss onMiss, const Reshaper& reshape) {
    const Pose pose(scene);
    const Geometry geometry(pose);
    const std::vector<NodeId> nodes = meshNodes(scene, pose.order(), branches);
    std::vector<NodeChange> changes(nodes.size());
    parallelFor(nodes.size(), 1,
                [&](size_t index) { changes[index] = reshapeNode(geometry, nodes[index], up, reshape); });

    TerrainReport report{.objects = nodes.size()};
    for (size_t index = 0; index < nodes.size(); ++index)
        if (changes[index].missed)
            report.missed.push_back(scene.nodes.describe(nodes[index]));
    checkMisses(terrain, report.missed, onMiss);

    unshare(scene, branches);
    std::vector<uint32_t> users(scene.meshes.size());
    for (const NodeId node : scene.nodes.ids())
        if (const MeshId mesh = scene.nodes.mesh(node); mesh && !scene.nodes.removed(node))
            ++users[mesh.index];
    size_t upright = 0;
    for (size_t index = 0; index < nodes.size(); ++index) {
        if (changes[index].primitives.empty())
            continue;
        apply(scene, nodes[index], changes[index], users);
        if (scene.nodes.mesh(nodes[index]))
            ++report.changed;
        upright += changes[index].upright;
    }
    if (upright > 0)
        report.notes.add(Code::leftOut, "left out {} of the triangles, which are upright and cover no ground", upright);
    return report;
}

} // namespace scene
