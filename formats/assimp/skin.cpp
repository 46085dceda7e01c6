#include "formats/assimp/skin.h"

namespace scene::assimp {

std::optional<uint16_t> SkinBuilder::joint(const aiBone& bone) {
    const std::string_view name = textOf(bone.mName);
    const auto namesakes = conversion_.named.find(name);
    if (namesakes == conversion_.named.end())
        return {};
    return joints_.add(conversion_.placed[namesakes->second.front()].node,
                       conversion_.frame.local(matrixOf(bone.mOffsetMatrix), false));
}

std::vector<Influences> SkinBuilder::influences(const aiMesh& mesh) {
    std::vector<Share> shares;
    for (const aiBone* bone : std::span(mesh.mBones, mesh.mNumBones)) {
        const std::optional<uint16_t> index = joint(*bone);
        if (!index) {
            conversion_.notes.add(Code::leftOut, "left out the bone '{}', which is no node", textOf(bone->mName));
            continue;
        }
        for (const aiVertexWeight& weight : std::span(bone->mWeights, bone->mNumWeights))
            shares.push_back({weight.mVertexId, *index, weight.mWeight});
    }
    return influencesOf(std::move(shares), mesh.mNumVertices, [&] { return joints_.add(owner_.node, Mat4(1)); });
}

} // namespace scene::assimp
