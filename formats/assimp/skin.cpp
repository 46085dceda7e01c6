#include "formats/assimp/skin.h"

#include "libscene/edit/build.h"
#include "libscene/query/order.h"

#include <algorithm>

namespace scene::assimp {
namespace {

struct Share {
    float weight;
    uint16_t joint;
};

void addShare(std::vector<Share>& shares, const Share& share) {
    const auto same = std::ranges::find(shares, share.joint, &Share::joint);
    if (same == shares.end())
        shares.push_back(share);
    else
        same->weight += share.weight;
}

void normalize(std::vector<Share>& shares) {
    std::ranges::stable_sort(shares, std::greater(), &Share::weight);
    double sum = 0;
    for (const Share& share : shares)
        sum += share.weight;
    for (Share& share : shares)
        share.weight = static_cast<float>(share.weight / sum);
}

} // namespace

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
            return joint(placed.node, conversion_.frame.local(binding->inverseBind, false));
    return joint(conversion_.placed[namesakes->second.front()].node,
                 conversion_.frame.local(matrixOf(bone.mOffsetMatrix), false));
}

uint16_t SkinBuilder::joint(NodeId node, const Mat4& inverseBind) {
    const auto [entry, isNew] = jointOfNode_.try_emplace(node, static_cast<uint16_t>(skin_.joints.size()));
    if (isNew) {
        if (skin_.joints.size() > UINT16_MAX)
            throw Error("the skin of {} has more joints than glTF can index",
                        conversion_.scene.nodes.describe(owner_.node));
        skin_.joints.push_back(node);
        for (int column = 0; column < 4; ++column)
            inverseBindColumns_.emplace_back(inverseBind[column]);
    }
    return entry->second;
}

std::vector<Influences> SkinBuilder::influences(const aiMesh& mesh) {
    std::vector<std::vector<Share>> sharesOfVertex(mesh.mNumVertices);
    for (const aiBone* bone : std::span(mesh.mBones, mesh.mNumBones)) {
        const std::optional<uint16_t> index = joint(*bone);
        if (!index) {
            conversion_.notes.push_back(fmt::format("left out the bone '{}', which is no node", textOf(bone->mName)));
            continue;
        }
        for (const aiVertexWeight& weight : std::span(bone->mWeights, bone->mNumWeights))
            if (weight.mWeight > 0 && std::isfinite(weight.mWeight))
                addShare(sharesOfVertex.at(weight.mVertexId), {weight.mWeight, *index});
    }

    std::vector<Influences> sets;
    for (size_t vertex = 0; vertex < sharesOfVertex.size(); ++vertex) {
        std::vector<Share>& shares = sharesOfVertex[vertex];
        if (shares.empty())
            shares.push_back({1, joint(owner_.node, Mat4(1))});
        normalize(shares);
        for (size_t rank = 0; rank < shares.size(); ++rank) {
            if (rank / 4 == sets.size())
                sets.push_back(
                    {std::vector(mesh.mNumVertices, glm::u16vec4(0)), std::vector(mesh.mNumVertices, Vec4f(0))});
            const auto slot = static_cast<int>(rank % 4);
            sets[rank / 4].joints[vertex][slot] = shares[rank].joint;
            sets[rank / 4].weights[vertex][slot] = shares[rank].weight;
        }
    }
    return sets;
}

SkinId SkinBuilder::finish() {
    skin_.inverseBindMatrices = addAccessor(conversion_.scene, Bytes::owning(std::move(inverseBindColumns_)),
                                            {ElementType::mat4}, Usage::other);
    return conversion_.scene.skins.add(std::move(skin_));
}

void joinSkeletons(Scene& scene, const std::string& name) {
    if (scene.skins.empty())
        return;
    const Order order(scene.nodes);
    bool apart = false;
    for (const SkinId skin : scene.skins.ids())
        for (const NodeId joint : scene.skins[skin].joints)
            apart = apart || order.root(joint) != order.root(scene.skins[skin].joints.front());
    if (!apart)
        return;
    const NodeId top = scene.nodes.add(name);
    for (const NodeId root : scene.nodes.roots().toVector())
        scene.nodes.link(root, top);
    scene.nodes.link(top, {});
}

} // namespace scene::assimp
