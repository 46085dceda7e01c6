#pragma once

#include "libscene/core/scene.h"
#include "libscene/mesh/weld.h"

#include <glm/ext/vector_uint4_sized.hpp>

#include <map>

// Skins from formats in which any number of joints may move a vertex, by any weights.
namespace scene {

/// How much one joint moves one vertex.
struct JointWeight {
    uint32_t vertex = 0;
    uint16_t joint = 0;
    float weight = 0;
};

/// Four joints for each vertex, and their weights.
struct Influences {
    std::vector<glm::u16vec4> joints;
    std::vector<Vec4f> weights;
};

/// As many sets as the vertices need, heaviest first and summing to 1. Weights that are not positive or lie past
/// `vertexCount` do not count, and a vertex without any gets the joint that `unmoved` gives.
std::vector<Influences> influencesOf(std::vector<JointWeight> jointWeights, size_t vertexCount,
                                     const std::function<uint16_t()>& unmoved);

/// The streams that tell apart the vertices that move differently.
std::vector<VertexStream> streamsOf(std::span<const Influences> influences);

/// Stores the influences on `vertices` as the primitive's attributes.
void addInfluences(Scene& scene, Primitive& primitive, std::span<const Influences> influences,
                   std::span<const uint32_t> vertices);

/// Gathers joints into one skin.
class Joints {
public:
    /// The node's place in the skin. A node that has one keeps it, and its first matrix. Throws Error past 65,536.
    uint16_t add(NodeId node, const Mat4& inverseBind);
    SkinId finish(Scene& scene);

private:
    Skin skin_;
    std::vector<Vec4f> inverseBindColumns_;
    std::map<NodeId, uint16_t> places_;
};

/// glTF asks that the joints of a skin have a common ancestor. Where they have none, all roots get one parent.
void joinSkeletons(Scene& scene, const std::string& name);

} // namespace scene
