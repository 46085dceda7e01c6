#include "libscene/ops/terrain/leaders.h"

#include "libscene/query/collect.h"

#include <numeric>
#include <set>

namespace scene {
namespace {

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

/// Follows `leaders` to its end, and halves that way for the next time.
size_t leaderOf(std::vector<size_t>& leaders, size_t object) {
    while (leaders[object] != object)
        object = leaders[object] = leaders[leaders[object]];
    return object;
}

} // namespace

std::vector<size_t> leadersOf(const Scene& scene, const TerrainObjects& objects) {
    std::vector<size_t> leaders(objects.size());
    std::iota(leaders.begin(), leaders.end(), 0);
    if (scene.skins.empty())
        return leaders;
    const std::vector<NodeId> nodes = collectNodes(scene.nodes, objects.branches);
    const std::vector<size_t> owners = ownersOf(scene, objects, nodes);
    std::set<std::pair<size_t, SkinId>> uses;
    for (const NodeId node : nodes)
        if (const SkinId skin = scene.nodes.traits(node).skin)
            uses.emplace(owners[node.index], skin);
    for (const auto& [user, skin] : uses) {
        for (const NodeId joint : scene.skins[skin].joints) {
            if (owners[joint.index] == nobody)
                continue;
            const size_t leader = leaderOf(leaders, user);
            leaders[leaderOf(leaders, owners[joint.index])] = leader;
        }
    }
    for (size_t object = 0; object < leaders.size(); ++object)
        leaders[object] = leaderOf(leaders, object);
    return leaders;
}

} // namespace scene
