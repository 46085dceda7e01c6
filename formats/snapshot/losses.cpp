#include "formats/snapshot/losses.h"

#include "libscene/core/gltf/header.h"
#include "libscene/query/collect.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace scene {
namespace {

/// Each loss once, in the order in which they were first met.
class Losses {
public:
    void add(bool lost, std::string_view what) {
        if (lost && std::ranges::count(list_, what) == 0)
            list_.push_back(what);
    }
    std::string text() const { return fmt::format("{}", fmt::join(list_, ", ")); }

private:
    std::vector<std::string_view> list_;
};

void addNodeLosses(const Scene& scene, std::span<const NodeId> nodes, Losses& losses) {
    for (const NodeId node : nodes) {
        if (!scene.nodes.hasTraits(node))
            continue;
        const NodeTraits& traits = scene.nodes.traits(node);
        losses.add(static_cast<bool>(traits.skin), "skins (the rest pose is kept)");
        losses.add(static_cast<bool>(traits.camera), "cameras");
        losses.add(static_cast<bool>(traits.light), "lights");
        losses.add(!traits.emitters.empty(), "sounds");
        losses.add(!traits.visible, "hidden nodes");
        losses.add(traits.mask != fullMask, "visibility masks");
        losses.add(!traits.levels.empty() || traits.range != CoverageRange(), "coarser detail levels");
        losses.add(!traits.extras.empty() || traits.foreign, "extras and extensions");
    }
}

void addMeshLosses(const Mesh& mesh, Losses& losses) {
    losses.add(mesh.foreign, "extras and extensions");
    for (const Primitive& primitive : mesh.primitives) {
        losses.add(!primitive.targets.empty(), "morph targets");
        losses.add(!primitive.variants.empty(), "material variants");
        for (const Attribute& attribute : primitive.attributes)
            losses.add(attribute.semantic == "TEXCOORD_1" || attribute.semantic == "COLOR_1" ||
                           attribute.semantic.starts_with('_'),
                       "further vertex attributes");
    }
}

std::string_view lostTextures(const Holds& holds, bool pngOrJpeg) {
    if (holds.maps == Maps::none)
        return "textures";
    if (!pngOrJpeg)
        return "WebP and KTX2 textures";
    if (holds.maps == Maps::all)
        return "textures of material extensions";
    return holds.maps == Maps::baseColor ? "textures other than base colour"
                                         : "textures of occlusion and of material extensions";
}

void addMaterialLosses(const Scene& scene, MaterialId id, const Holds& holds, Losses& losses) {
    const Material material = plainMaterial(scene, id);
    std::vector<TextureId> kept;
    const auto keep = [&](Maps needed, const TextureUse& use) {
        if (holds.maps < needed || !imageOf(scene, use))
            return;
        kept.push_back(use.texture);
        const SamplerId sampler = scene.textures[use.texture].sampler;
        losses.add(!holds.nearestFilters && sampler && scene.samplers[sampler].magFilter == Filter::nearest,
                   "nearest-pixel filtering");
    };
    keep(Maps::baseColor, material.baseColorTexture);
    for (const TextureUse& use : {material.normalTexture, material.emissiveTexture, material.metallicRoughnessTexture})
        keep(Maps::allButOcclusion, use);
    keep(Maps::all, material.occlusionTexture);
    for (const TextureId texture : texturesOf(material))
        if (std::ranges::count(kept, texture) == 0)
            losses.add(true, lostTextures(holds, static_cast<bool>(imageOf(scene, {texture}))));
    losses.add(!holds.materials, "materials");
    if (!holds.materials)
        return;
    losses.add(holds.maps <= Maps::baseColor && material.emissive != Vec3(0), "emission");
    losses.add(!holds.sidesAndCutoffs && material.doubleSided, "double-sidedness");
    losses.add(!holds.sidesAndCutoffs && material.alphaMode == AlphaMode::mask, "alpha cut-offs");
    losses.add(!material.extensions.empty(), "material extensions");
}

} // namespace

void noteLosses(const Scene& scene, const Snapshot& snapshot, std::string_view format, const Holds& holds,
                Notes& notes) {
    Losses losses;
    losses.add(!holds.hierarchy &&
                   std::ranges::any_of(snapshot.items, [](const auto& item) { return item.parent.has_value(); }),
               "the hierarchy");
    for (const Snapshot::Model& model : snapshot.models)
        for (const Surface& surface : model.surfaces) {
            losses.add(holds.lines && surface.topology == Topology::points, "points");
            losses.add(!holds.pointsAndLines && !holds.lines && surface.topology != Topology::triangles,
                       "points and lines");
            losses.add(!holds.vertexColors && !surface.colors.empty(), "vertex colours");
        }
    for (const MaterialId material : snapshot.materials)
        if (material)
            addMaterialLosses(scene, material, holds, losses);
    losses.add(!scene.animations.empty(), "animations");
    const std::vector<NodeId> roots = scene.nodes.roots().toVector();
    addNodeLosses(scene, collectNodes(scene.nodes, roots), losses);
    for (const Used<MeshId>& mesh : collectObjects(scene, roots).meshes)
        addMeshLosses(scene.meshes[mesh.id], losses);
    losses.add(scene.stages.size() > 1, "other scenes");
    losses.add(scene.geoOrigin || gltf::declaredExtensions(scene).contains("CESIUM_RTC"), "the map origin");
    if (const std::string text = losses.text(); !text.empty())
        notes.add(Code::leftOut, "the {} export leaves out {}", format, text);
}

} // namespace scene
