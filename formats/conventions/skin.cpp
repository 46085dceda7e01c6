#include "formats/conventions/skin.h"

#include "libscene/edit/build.h"
#include "libscene/query/order.h"

#include <algorithm>
#include <cmath>

namespace scene {

std::vector<Influences> influencesOf(std::vector<JointWeight> jointWeights, size_t vertexCount,
                                     const std::function<uint16_t()>& unmoved) {
    std::erase_if(jointWeights,
                  [](const JointWeight& each) { return !(each.weight > 0) || !std::isfinite(each.weight); });
    if (!std::ranges::is_sorted(jointWeights, {}, &JointWeight::vertex))
        std::ranges::stable_sort(jointWeights, {}, &JointWeight::vertex);
    std::vector<Influences> sets;
    std::vector<JointWeight> own;
    auto next = jointWeights.begin();
    for (uint32_t vertex = 0; vertex < vertexCount; ++vertex) {
        own.clear();
        double sum = 0;
        for (; next != jointWeights.end() && next->vertex == vertex; ++next) {
            sum += next->weight;
            if (const auto same = std::ranges::find(own, next->joint, &JointWeight::joint); same != own.end())
                same->weight += next->weight;
            else
                own.push_back(*next);
        }
        if (own.empty())
            own.push_back({vertex, unmoved(), static_cast<float>(sum = 1)});
        std::ranges::sort(own, {}, [](const JointWeight& each) { return std::pair(-each.weight, each.joint); });
        for (size_t rank = 0; rank < own.size(); ++rank) {
            if (rank / 4 == sets.size())
                sets.push_back({std::vector(vertexCount, glm::u16vec4(0)), std::vector(vertexCount, Vec4f(0))});
            const auto slot = static_cast<int>(rank % 4);
            sets[rank / 4].joints[vertex][slot] = own[rank].joint;
            sets[rank / 4].weights[vertex][slot] = static_cast<float>(own[rank].weight / sum);
        }
    }
    return sets;
}

std::vector<VertexStream> streamsOf(std::span<const Influences> influences) {
    std::vector<VertexStream> streams;
    for (const Influences& set : influences)
        streams.insert(streams.end(), {VertexStream(set.joints), VertexStream(set.weights)});
    return streams;
}

void addInfluences(Scene& scene, Primitive& primitive, std::span<const Influences> influences,
                   std::span<const uint32_t> vertices) {
    for (size_t set = 0; set < influences.size(); ++set) {
        const Bytes joints = Bytes::owning(picked(influences[set].joints, vertices));
        setAttribute(primitive.attributes, fmt::format("JOINTS_{}", set),
                     addAccessor(scene, joints, {ElementType::vec4, Component::u16}, Usage::attribute));
        setAttribute(primitive.attributes, fmt::format("WEIGHTS_{}", set),
                     addAccessor(scene, picked(influences[set].weights, vertices), Usage::attribute));
    }
}

uint16_t Joints::add(NodeId node, const Mat4& inverseBind) {
    const auto [entry, isNew] = places_.try_emplace(node, static_cast<uint16_t>(skin_.joints.size()));
    if (isNew) {
        if (skin_.joints.size() > UINT16_MAX)
            throw Error("a skin has more joints than glTF can index");
        skin_.joints.push_back(node);
        for (int column = 0; column < 4; ++column)
            inverseBindColumns_.emplace_back(inverseBind[column]);
    }
    return entry->second;
}

SkinId Joints::finish(Scene& scene) {
    skin_.inverseBindMatrices =
        addAccessor(scene, Bytes::owning(std::move(inverseBindColumns_)), {ElementType::mat4}, Usage::other);
    return scene.skins.add(std::move(skin_));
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

} // namespace scene
