#include "libscene/ops/terrain/objects.h"

#include "libscene/base/text.h"
#include "libscene/mesh/disjoint_sets.h"
#include "libscene/query/collect.h"

#include <algorithm>
#include <numeric>
#include <set>

namespace scene {
namespace {

/// Marks the ancestors of `nodes`, each of them once.
std::vector<bool> nodesAbove(const Scene& scene, std::span<const NodeId> nodes) {
    std::vector<bool> above(scene.nodes.size());
    for (const NodeId start : nodes)
        for (NodeId node = scene.nodes.parent(start); node && !above[node.index]; node = scene.nodes.parent(node))
            above[node.index] = true;
    return above;
}

/// Takes out the objects below the terrain if it has no mesh apart from them.
void spareTerrainParts(const Scene& scene, const Order& order, std::vector<NodeId>& objects,
                       std::span<const NodeId> terrain) {
    const std::vector<bool> inTerrain = nodesUnder(scene, order, terrain);
    const std::vector<bool> inObject = nodesUnder(scene, order, objects);
    const auto isGround = [&](NodeId node) {
        return inTerrain[node.index] && !inObject[node.index] && scene.nodes.mesh(node);
    };
    if (std::none_of(order.staged().begin(), order.staged().end(), isGround))
        std::erase_if(objects, [&](NodeId node) { return inTerrain[node.index]; });
}

constexpr size_t nobody = SIZE_MAX;

/// By node index: the object that it is in, also as a detail level.
std::vector<size_t> ownersOf(const Scene& scene, const TerrainObjects& objects, std::span<const NodeId> nodes) {
    std::vector<size_t> owners(scene.nodes.size(), nobody);
    for (size_t object = 0; object < objects.size(); ++object)
        for (const NodeId branch : objects[object])
            owners[branch.index] = object;
    for (const NodeId node : nodes) {
        if (owners[node.index] == nobody && scene.nodes.parent(node))
            owners[node.index] = owners[scene.nodes.parent(node).index];
        for (const NodeId level : scene.nodes.traits(node).levels)
            owners[level.index] = owners[node.index];
    }
    return owners;
}

} // namespace

std::vector<bool> nodesUnder(const Scene& scene, const Order& order, std::span<const NodeId> branches) {
    std::vector<bool> under(scene.nodes.size());
    for (const NodeId branch : independentBranches(order, branches))
        for (const NodeId node : order.branch(branch))
            under[node.index] = true;
    return under;
}

std::vector<NodeId> nodesMadeAs(const Scene& scene, std::string_view mark) {
    std::vector<NodeId> nodes;
    for (const NodeId node : scene.nodes.ids())
        if (!scene.nodes.removed(node) && scene.nodes.traits(node).madeBy == mark)
            nodes.push_back(node);
    if (!nodes.empty()) {
        const Order order(scene.nodes);
        std::erase_if(nodes, [&](NodeId node) { return !order.isStaged(node); });
    }
    return nodes;
}

TerrainObjects apartFromTerrain(const Scene& scene, TerrainObjects objects, std::span<const NodeId> terrain) {
    std::vector<NodeId> fixed = nodesMadeAs(scene, madeAsTerrain);
    for (const NodeId shadow : nodesMadeAs(scene, madeAsShadow))
        fixed.push_back(shadow);
    if (fixed.empty() && terrain.empty())
        return objects;

    const Order order(scene.nodes);
    std::vector<bool> isFixed = nodesUnder(scene, order, fixed);
    for (const NodeId node : terrain) {
        isFixed[node.index] = true;
        fixed.push_back(node);
    }
    const std::vector<bool> holdsFixed = nodesAbove(scene, fixed);
    std::vector<NodeId> kept;
    for (const NodeId branch : objects.branches) {
        for (NodeId node = branch; node;) {
            const bool descends = holdsFixed[node.index] && !isFixed[node.index];
            if (!descends && !isFixed[node.index])
                kept.push_back(node);
            node = order.next(descends ? node : order.last(node), branch);
        }
    }
    spareTerrainParts(scene, order, kept, terrain);
    return {std::move(kept), objects.together};
}

std::vector<size_t> rigidGroupsOf(const Scene& scene, const TerrainObjects& objects) {
    std::vector<size_t> representatives(objects.size());
    std::iota(representatives.begin(), representatives.end(), 0);
    if (scene.skins.empty())
        return representatives;
    const std::vector<NodeId> nodes = collectNodes(scene.nodes, objects.branches);
    const std::vector<size_t> owners = ownersOf(scene, objects, nodes);
    std::set<std::pair<size_t, SkinId>> uses;
    for (const NodeId node : nodes)
        if (const SkinId skin = scene.nodes.traits(node).skin)
            uses.emplace(owners[node.index], skin);
    DisjointSets groups(objects.size());
    for (const auto& [user, skin] : uses) {
        for (const NodeId joint : scene.skins[skin].joints) {
            if (owners[joint.index] == nobody)
                continue;
            const size_t representative = representatives[groups.find(user)];
            groups.join(user, owners[joint.index]);
            representatives[groups.find(user)] = representative;
        }
    }
    for (size_t object = 0; object < objects.size(); ++object)
        representatives[object] = representatives[groups.find(object)];
    return representatives;
}

void checkMisses(const Terrain& terrain, std::span<const std::string> missed, OnMiss onMiss) {
    if (missed.empty() || onMiss != OnMiss::fail)
        return;
    constexpr size_t mostNames = 8;
    std::string names;
    for (const std::string& name : missed.first(std::min(missed.size(), mostNames)))
        names += (names.empty() ? "" : ", ") + name;
    if (missed.size() > mostNames)
        names += andMore(missed.size() - mostNames);
    const Box box = terrain.bounds();
    throw CheckFailed("no terrain under {}; it spans x {:.10g} to {:.10g} and z {:.10g} to {:.10g}, at heights from "
                      "{:.6g} to {:.6g}; "
                      "--on-miss keep or remove goes on regardless",
                      names, box.min.x, box.max.x, box.min.z, box.max.z, box.min.y, box.max.y);
}

std::vector<NodeId> recordMisses(const Scene& scene, const Terrain& terrain, const TerrainObjects& objects,
                                 std::span<const size_t> missed, OnMiss onMiss, TerrainReport& report) {
    std::vector<NodeId> branches;
    for (const size_t object : missed)
        branches.insert(branches.end(), objects[object].begin(), objects[object].end());
    for (const NodeId branch : branches)
        report.missed.push_back(scene.nodes.describe(branch));
    checkMisses(terrain, report.missed, onMiss);
    return onMiss == OnMiss::remove ? branches : std::vector<NodeId>();
}

} // namespace scene
