#pragma once

#include "libscene/core/scene.h"

#include <unordered_map>

namespace scene {

/// Which nodes have been copied within one scene, and the skins that follow those copies.
class Copies {
public:
    void add(NodeId original, NodeId copy) { nodes_.emplace(original, copy); }
    bool has(NodeId original) const { return nodes_.contains(original); }
    /// The copy, or `node` itself if it has none.
    NodeId of(NodeId node) const;

    /// Binds a skinned node to the copies of its joints, if there are any. Nodes that shared a skin share the new one.
    void rebind(Scene& scene, NodeId node);

private:
    SkinId copyOf(Scene& scene, SkinId original) const;

    std::unordered_map<NodeId, NodeId> nodes_;
    std::unordered_map<SkinId, SkinId> skins_;
};

} // namespace scene
