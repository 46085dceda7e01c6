#include "libscene/edit/vary.h"

#include <map>

namespace scene {

void varyMeshes(Scene& scene, const std::function<uint32_t(NodeId)>& keyOf,
                const std::function<std::optional<Mesh>(const Mesh&, uint32_t key)>& vary) {
    std::vector<std::map<uint32_t, std::vector<NodeId>>> usersByKey(scene.meshes.size());
    for (const NodeId node : scene.nodes.ids())
        if (const MeshId mesh = scene.nodes.mesh(node); mesh && !scene.nodes.removed(node))
            usersByKey[mesh.index][keyOf(node)].push_back(node);

    for (const MeshId mesh : scene.meshes.ids()) {
        std::vector<std::pair<Mesh, std::span<const NodeId>>> versions;
        for (const auto& [key, users] : usersByKey[mesh.index])
            if (std::optional<Mesh> version = vary(scene.meshes[mesh], key))
                versions.emplace_back(std::move(*version), users);

        bool rowIsFree = versions.size() == usersByKey[mesh.index].size();
        for (auto& [version, users] : versions) {
            if (std::exchange(rowIsFree, false)) {
                scene.meshes.edit(mesh) = std::move(version);
                continue;
            }
            const MeshId copy = scene.meshes.add(std::move(version));
            for (const NodeId node : users)
                scene.nodes.setMesh(node, copy);
        }
    }
}

} // namespace scene
