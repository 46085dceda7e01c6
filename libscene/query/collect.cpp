#include "libscene/query/collect.h"

#include "libscene/query/image_uses.h"

#include <algorithm>

namespace scene {
namespace {

template <class T>
class Tally {
public:
    explicit Tally(const Table<T>& table) : uses_(table.size()) {}

    void add(Id<T> id, size_t uses = 1) {
        if (id)
            uses_[id.index] = uses_[id.index].value_or(0) + uses;
    }

    UsedList<Id<T>> list() const {
        UsedList<Id<T>> used;
        for (size_t index = 0; index < uses_.size(); ++index)
            if (const std::optional<size_t> uses = uses_[index])
                used.push_back({Id<T>(index), *uses});
        return used;
    }

private:
    std::vector<std::optional<size_t>> uses_;
};

/// Counts what `idsOf` gives for each of `users`: one id, or a list of them.
template <class T, class Users, class IdsOf>
UsedList<Id<T>> countUses(const Table<T>& table, const Users& users, const IdsOf& idsOf) {
    Tally<T> tally(table);
    for (const auto& user : users) {
        if constexpr (std::is_same_v<decltype(idsOf(user)), Id<T>>)
            tally.add(idsOf(user));
        else
            for (const Id<T> id : idsOf(user))
                tally.add(id);
    }
    return tally.list();
}

std::vector<MaterialId> materialsOf(const Primitive& primitive) {
    std::vector<MaterialId> materials;
    if (primitive.material)
        materials.push_back(primitive.material);
    for (const VariantMapping& mapping : primitive.variants)
        materials.push_back(mapping.material);
    std::ranges::sort(materials);
    materials.erase(std::unique(materials.begin(), materials.end()), materials.end());
    return materials;
}

UsedList<MeshId> countMeshes(const Scene& scene, std::span<const NodeId> members) {
    return countUses(scene.meshes, members, [&](NodeId node) { return scene.nodes.mesh(node); });
}

UsedList<MaterialId> countMaterials(const Scene& scene, std::span<const NodeId> members) {
    Tally tally(scene.materials);
    for (const NodeId node : members)
        tally.add(scene.nodes.traits(node).material, 0);
    for (const auto& [mesh, uses] : countMeshes(scene, members))
        for (const Primitive& primitive : scene.meshes[mesh].primitives)
            for (const MaterialId material : materialsOf(primitive))
                tally.add(material, uses);
    return tally.list();
}

UsedList<AnimationId> countChannels(const Scene& scene, std::span<const NodeId> members,
                                    const UsedList<SkinId>& skins) {
    std::vector<bool> matters(scene.nodes.size());
    for (const NodeId node : members)
        matters[node.index] = true;
    for (const Used<SkinId>& skin : skins)
        for (const NodeId joint : scene.skins[skin.id].joints)
            matters[joint.index] = true;

    Tally tally(scene.animations);
    for (const AnimationId animation : scene.animations.ids())
        for (const Channel& channel : scene.animations[animation].channels)
            if (channel.node && matters[channel.node.index])
                tally.add(animation);
    return tally.list();
}

/// By material index.
std::vector<uint64_t> trianglesByMaterial(const Scene& scene, std::span<const NodeId> members) {
    std::vector<uint64_t> copies(scene.meshes.size());
    for (const NodeId node : members)
        if (const MeshId mesh = scene.nodes.mesh(node))
            copies[mesh.index] += copyCount(scene, node);

    std::vector<uint64_t> triangles(scene.materials.size());
    for (const MeshId mesh : scene.meshes.ids())
        for (const Primitive& primitive : scene.meshes[mesh].primitives)
            for (const MaterialId material : materialsOf(primitive))
                triangles[material.index] += copies[mesh.index] * triangleCount(scene, primitive);
    return triangles;
}

/// By material index.
std::vector<std::vector<NodeId>> giversByMaterial(const Scene& scene, std::span<const NodeId> members) {
    std::vector<std::vector<NodeId>> byMaterial(scene.materials.size());
    const std::vector<NodeId> givers = materialGivers(scene);
    if (givers.empty())
        return byMaterial;
    std::vector<bool> listed(scene.nodes.size());
    for (const NodeId node : members) {
        const NodeId giver = givers[node.index];
        const MeshId mesh = scene.nodes.mesh(node);
        if (!giver || !mesh || listed[giver.index] ||
            std::ranges::none_of(scene.meshes[mesh].primitives, &Primitive::inherits))
            continue;
        listed[giver.index] = true;
        byMaterial[scene.nodes.traits(giver).material.index].push_back(giver);
    }
    return byMaterial;
}

} // namespace

std::vector<NodeId> collectNodes(const Nodes& nodes, std::span<const NodeId> branches) {
    std::vector<NodeId> members;
    std::vector<bool> seen(nodes.size());
    std::vector<NodeId> pending(branches.rbegin(), branches.rend());
    while (!pending.empty()) {
        const NodeId node = pending.back();
        pending.pop_back();
        if (seen[node.index])
            continue;
        seen[node.index] = true;
        members.push_back(node);
        const std::vector<NodeId>& levels = nodes.traits(node).levels;
        pending.insert(pending.end(), levels.rbegin(), levels.rend());
        for (NodeId child = nodes.lastChild(node); child; child = nodes.previousSibling(child))
            pending.push_back(child);
    }
    return members;
}

std::vector<NodeId> allHierarchies(const Scene& scene) {
    const Nodes& nodes = scene.nodes;
    std::vector<NodeId> tops = nodes.roots().toVector();
    std::vector<bool> accountedFor(nodes.size());
    for (const StageId stage : scene.stages.ids())
        for (const NodeId root : rootsOf(scene, stage))
            if (!scene.stages.removed(stage) && nodes.loose(root) && !accountedFor[root.index]) {
                accountedFor[root.index] = true;
                tops.push_back(root);
            }
    for (const NodeId node : nodes.ids())
        if (!nodes.removed(node))
            for (const NodeId level : nodes.traits(node).levels)
                accountedFor[level.index] = true;
    for (const NodeId node : nodes.ids())
        if (!nodes.removed(node) && nodes.loose(node) && !accountedFor[node.index])
            tops.push_back(node);
    return tops;
}

Objects collectObjects(const Scene& scene, std::span<const NodeId> branches) {
    const Nodes& nodes = scene.nodes;
    const std::vector<NodeId> members = collectNodes(nodes, branches);
    Objects objects;
    objects.meshes = countMeshes(scene, members);
    objects.cameras = countUses(scene.cameras, members, [&](NodeId node) { return nodes.traits(node).camera; });
    objects.lights = countUses(scene.lights, members, [&](NodeId node) { return nodes.traits(node).light; });
    objects.skins = countUses(scene.skins, members, [&](NodeId node) { return nodes.traits(node).skin; });
    objects.emitters = countUses(scene.emitters, members, [&](NodeId node) { return nodes.traits(node).emitters; });
    objects.materials = countMaterials(scene, members);
    objects.textures = countUses(scene.textures, objects.materials,
                                 [&](Used<MaterialId> material) { return texturesOf(scene.materials[material.id]); });
    objects.images = countUses(scene.images, objects.textures,
                               [&](Used<TextureId> texture) { return imagesOf(scene.textures[texture.id]); });
    objects.sounds = countUses(scene.sounds, objects.emitters,
                               [&](Used<EmitterId> emitter) { return scene.emitters[emitter.id].sounds; });
    objects.animations = countChannels(scene, members, objects.skins);
    return objects;
}

std::vector<MaterialUse> collectMaterials(const Scene& scene, std::span<const NodeId> branches) {
    const std::vector<NodeId> members = collectNodes(scene.nodes, branches);
    const std::vector<uint64_t> triangles = trianglesByMaterial(scene, members);
    std::vector<std::vector<NodeId>> givers = giversByMaterial(scene, members);
    std::vector<MaterialUse> materials;
    for (const auto& [id, uses] : countMaterials(scene, members))
        materials.push_back({id, uses, triangles[id.index], std::move(givers[id.index])});
    return materials;
}

std::vector<NodeId> materialGivers(const Scene& scene) {
    const Nodes& nodes = scene.nodes;
    std::vector<NodeId> givers;
    for (const NodeId node : nodes.ids())
        if (nodes.traits(node).material) {
            givers.resize(nodes.size());
            givers[node.index] = node;
        }
    if (givers.empty())
        return givers;

    for (const NodeId node : collectNodes(nodes, allHierarchies(scene))) {
        const auto handDown = [&](NodeId heir) {
            if (!givers[heir.index])
                givers[heir.index] = givers[node.index];
        };
        for (const NodeId child : nodes.children(node))
            handDown(child);
        std::ranges::for_each(nodes.traits(node).levels, handDown);
    }
    return givers;
}

uint64_t triangleCount(const Scene& scene, const Primitive& primitive) {
    const AccessorId positions = findAttribute(primitive.attributes, "POSITION");
    if (!positions || primitive.mode < PrimitiveMode::triangles)
        return 0;
    const size_t corners = scene.accessors[primitive.indices ? primitive.indices : positions].count;
    return primitive.mode == PrimitiveMode::triangles ? corners / 3 : std::max<size_t>(corners, 2) - 2;
}

size_t copyCount(const Scene& scene, NodeId node) {
    const Attributes& instances = scene.nodes.traits(node).instances;
    return instances.empty() ? 1 : scene.accessors[instances.front().accessor].count;
}

} // namespace scene
