#include "formats/assimp/skin.h"

#include <algorithm>

namespace scene::assimp {

SkinBuilder::SkinBuilder(Conversion& conversion, const Placed& owner) : conversion_(conversion), owner_(owner) {
    if (owner.model)
        bindings_ = fbx::bindingsOf(*owner.model);
}

/// Assimp knows a bone only by its name, which another skeleton may have too, and binds FBX meshes as if they stood at
/// their parents. So the file's own binding counts where there is one.
std::optional<uint16_t> SkinBuilder::joint(const aiBone& bone) {
    const std::string_view name = textOf(bone.mName);
    const auto namesakes = conversion_.named.find(name);
    if (namesakes == conversion_.named.end())
        return {};
    const auto binding = std::ranges::find(bindings_, name, [](const fbx::Binding& each) { return each.bone->name(); });
    for (const size_t index : namesakes->second)
        if (const Placed& placed = conversion_.placed[index];
            binding != bindings_.end() && placed.model == binding->bone)
            return joints_.add(placed.node, conversion_.frame.local(binding->inverseBind, false));
    return joints_.add(conversion_.placed[namesakes->second.front()].node,
                       conversion_.frame.local(matrixOf(bone.mOffsetMatrix), false));
}

std::vector<Influences> SkinBuilder::influences(const aiMesh& mesh) {
    std::vector<Share> shares;
    for (const aiBone* bone : std::span(mesh.mBones, mesh.mNumBones)) {
        const std::optional<uint16_t> index = joint(*bone);
        if (!index) {
            conversion_.notes.push_back(fmt::format("left out the bone '{}', which is no node", textOf(bone->mName)));
            continue;
        }
        for (const aiVertexWeight& weight : std::span(bone->mWeights, bone->mNumWeights))
            shares.push_back({weight.mVertexId, *index, weight.mWeight});
    }
    return influencesOf(std::move(shares), mesh.mNumVertices, [&] { return joints_.add(owner_.node, Mat4(1)); });
}

} // namespace scene::assimp
