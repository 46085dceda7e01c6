#pragma once

#include "libscene/core/scene.h"

// What branches hold, hidden parts and every detail level included. The branches may be of any number of hierarchies,
// and may overlap: each node counts once.
namespace scene {

/// The nodes themselves. Parents come before their children, and a node before its detail levels.
std::vector<NodeId> collectNodes(const Nodes& nodes, std::span<const NodeId> branches);

/// The roots of every stage, then the loose nodes that are no detail levels: the branches that make up the whole file.
std::vector<NodeId> allHierarchies(const Scene& scene);

template <class IdType>
struct Used {
    IdType id;
    size_t uses = 0;
    bool operator==(const Used&) const = default;
};

/// Each object once, in the order of the ids.
template <class IdType>
using UsedList = std::vector<Used<IdType>>;

struct Objects {
    /// A use is a node that carries the object.
    UsedList<MeshId> meshes;
    UsedList<CameraId> cameras;
    UsedList<LightId> lights;
    UsedList<SkinId> skins;
    UsedList<EmitterId> emitters;
    /// A use is a primitive of a node that takes the material, under any variant. One that a node hands down to nothing
    /// is listed with no uses.
    UsedList<MaterialId> materials;
    /// A use is one of `materials`, `textures` or `emitters`, in that order.
    UsedList<TextureId> textures;
    UsedList<ImageId> images;
    UsedList<SoundId> sounds;
    /// A use is a channel that drives one of the nodes, or a joint of one of the skins.
    UsedList<AnimationId> animations;
};

Objects collectObjects(const Scene& scene, std::span<const NodeId> branches);

struct MaterialUse {
    MaterialId id;
    /// As in `Objects::materials`.
    size_t uses = 0;
    /// Of all those uses, with every instance.
    uint64_t triangles = 0;
    /// The nodes that hand it down to those uses, which may lie above the branches.
    std::vector<NodeId> inheritedFrom;
};

/// In the order of the ids.
std::vector<MaterialUse> collectMaterials(const Scene& scene, std::span<const NodeId> branches);

/// By node index: the closest node at or above it that hands a material down, if any. A detail level is below the node
/// that it replaces. Empty if no node has a material.
std::vector<NodeId> materialGivers(const Scene& scene);

/// From the accessors' counts, without decoding anything.
uint64_t triangleCount(const Scene& scene, const Primitive& primitive);
/// How many times a node draws its mesh.
size_t copyCount(const Scene& scene, NodeId node);

} // namespace scene
