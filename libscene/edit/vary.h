#pragma once

#include "libscene/core/scene.h"

namespace scene {

/// Changes meshes for some of their users only. Each node has a key, and `vary` gives a mesh as the nodes with one key
/// need it, or nothing if it suits them as it is. A mesh is copied only where its users then differ.
void varyMeshes(Scene& scene, const std::function<uint32_t(NodeId)>& keyOf,
                const std::function<std::optional<Mesh>(const Mesh&, uint32_t key)>& vary);

} // namespace scene
