#include "libscene/edit/strip.h"

#include "libscene/edit/channels.h"
#include "libscene/edit/unshare.h"
#include "libscene/edit/unused.h"
#include "libscene/edit/vary.h"
#include "libscene/query/collect.h"

namespace scene {
namespace {

NodeTraits stripped(NodeTraits traits, const Components& components) {
    if (components.camera)
        traits.camera = {};
    if (components.light)
        traits.light = {};
    if (components.skin || components.mesh)
        traits.skin = {};
    if (components.mesh) {
        traits.weights.clear();
        traits.instances.clear();
        traits.material = {};
    }
    if (components.sound)
        traits.emitters.clear();
    if (components.extras)
        traits.extras.clear();
    return traits;
}

std::optional<Mesh> unskinned(Mesh mesh) {
    const auto skins = [](const auto& attribute) {
        return attribute.semantic.starts_with("JOINTS_") || attribute.semantic.starts_with("WEIGHTS_");
    };
    size_t dropped = 0;
    for (Primitive& primitive : mesh.primitives) {
        dropped += std::erase_if(primitive.attributes, skins);
        if (primitive.draco)
            std::erase_if(primitive.draco->attributes, skins);
    }
    return dropped > 0 ? std::optional(std::move(mesh)) : std::nullopt;
}

} // namespace

void stripBranches(Scene& scene, std::span<const NodeId> branches, const Components& components) {
    Nodes& nodes = scene.nodes;
    unshareBranches(scene, branches);
    std::vector<bool> inside(nodes.size());
    for (const NodeId node : collectNodes(nodes, branches)) {
        inside[node.index] = true;
        if (NodeTraits traits = stripped(nodes.traits(node), components); traits != nodes.traits(node))
            nodes.editTraits(node) = std::move(traits);
        if (components.mesh && nodes.mesh(node))
            nodes.setMesh(node, {});
    }
    dropChannels(scene, [&](const Channel& channel) {
        return channel.node && inside[channel.node.index] &&
               (components.animation || (components.mesh && channel.property == Property::weights));
    });
    if (components.skin)
        varyMeshes(
            scene, [&](NodeId node) { return inside[node.index] ? 1 : 0; },
            [](const Mesh& mesh, uint32_t isInside) { return isInside != 0 ? unskinned(mesh) : std::nullopt; });
}

void stripStage(Scene& scene, const Components& components) {
    stripBranches(scene, scene.nodes.roots().toVector(), components);
    if (components.animation)
        dropChannels(scene, [](const Channel& channel) { return !channel.node; });
    if (components.sound && scene.stage && !scene.stages[scene.stage].emitters.empty())
        scene.stages.edit(scene.stage).emitters.clear();

    if (components.camera)
        removeUnused(scene.cameras);
    if (components.light)
        removeUnused(scene.lights);
    if (components.skin || components.mesh)
        removeUnused(scene.skins);
    if (components.mesh)
        removeUnused(scene.meshes);
    if (components.sound) {
        removeUnused(scene.emitters);
        removeUnused(scene.sounds);
        removeUnused(scene.audio);
    }
}

} // namespace scene
