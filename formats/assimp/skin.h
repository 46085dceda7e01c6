#pragma once

#include "formats/assimp/conversion.h"

#include <glm/ext/vector_uint4_sized.hpp>

namespace scene::assimp {

/// Four joints for each vertex, and their weights.
struct Influences {
    std::vector<glm::u16vec4> joints;
    std::vector<Vec4f> weights;
};

/// Gathers the bones of one node's meshes into one skin.
class SkinBuilder {
public:
    SkinBuilder(Conversion& conversion, const Placed& owner);

    /// As many sets as the vertices need, heaviest first and summing to 1. A vertex that no bone moves follows the
    /// mesh's own node.
    std::vector<Influences> influences(const aiMesh& mesh);
    SkinId finish();

private:
    /// Nothing if the bone is no node.
    std::optional<uint16_t> joint(const aiBone& bone);
    uint16_t joint(NodeId node, const Mat4& inverseBind);

    Conversion& conversion_;
    const Placed& owner_;
    std::vector<fbx::Binding> bindings_;
    Skin skin_;
    std::vector<Vec4f> inverseBindColumns_;
    std::unordered_map<NodeId, uint16_t> jointOfNode_;
};

/// glTF asks that the joints of a skin have a common ancestor. Where they have none, all roots get one parent.
void joinSkeletons(Scene& scene, const std::string& name);

} // namespace scene::assimp
