#include "libscene/edit/inherit.h"

#include "libscene/edit/build.h"
#include "libscene/edit/tangents.h"
#include "libscene/edit/unshare.h"
#include "libscene/edit/vary.h"
#include "libscene/query/collect.h"

#include <algorithm>
#include <unordered_map>

namespace scene {
namespace {

/// More than any renderer reads; it keeps a wild index from filling memory.
constexpr uint32_t mostTexCoordSets = 8;

uint32_t texCoordSetsOf(const Material& material) {
    uint32_t sets = texturesOf(material).empty() ? 0 : 1;
    for (const TextureUse* use : textureUsesOf(material))
        sets = std::max(sets, std::min(std::max(use->texCoord, use->set()), mostTexCoordSets) + 1);
    return std::min(sets, mostTexCoordSets);
}

using Picker = std::function<bool(const Primitive&)>;

class Painter {
public:
    explicit Painter(Scene& scene) : scene_(scene) {}

    /// Nothing if those of its primitives that `takes` picks already look so.
    std::optional<Mesh> painted(const Mesh& mesh, MaterialId material, bool inherits, const Picker& takes) {
        const auto needsPaint = [&](const Primitive& primitive) {
            return takes(primitive) && (primitive.material != material || primitive.inherits != inherits);
        };
        if (std::ranges::none_of(mesh.primitives, needsPaint))
            return std::nullopt;
        Mesh result = mesh;
        for (Primitive& primitive : result.primitives) {
            if (!needsPaint(primitive))
                continue;
            if (material)
                addAttributes(primitive, scene_.materials[material]);
            primitive.material = material;
            primitive.inherits = inherits;
        }
        return result;
    }

private:
    void addAttributes(Primitive& primitive, const Material& material) {
        const auto has = [&](std::string_view semantic) { return bool{findAttribute(primitive.attributes, semantic)}; };
        const std::optional<uint32_t> set = tangentSetOf(material);
        // Tangents that were made for another set would turn the new map.
        const uint32_t oldSet = primitive.material ? tangentSetOf(scene_.materials[primitive.material]).value_or(0) : 0;
        const bool lacksTangents = has("POSITION") && (has("TANGENT") ? set && set != oldSet : needsTangents(material));
        addTexCoords(primitive.attributes, std::max(texCoordSetsOf(material), lacksTangents ? 1U : 0U));
        if (lacksTangents)
            addTangents(scene_, primitive, std::min(set.value_or(0), mostTexCoordSets - 1));
    }

    void addTexCoords(Attributes& attributes, uint32_t sets) {
        for (uint32_t set = 0; set < sets && !attributes.empty(); ++set) {
            const std::string semantic = fmt::format("TEXCOORD_{}", set);
            if (!findAttribute(attributes, semantic))
                setAttribute(attributes, semantic, zeros(scene_.accessors[attributes.front().accessor].count));
        }
    }

    AccessorId zeros(size_t count) {
        AccessorId& accessor = zeros_[count];
        if (!accessor)
            accessor = addAccessor(scene_, std::vector(count, Vec2f(0)), Usage::attribute);
        return accessor;
    }

    Scene& scene_;
    std::unordered_map<size_t, AccessorId> zeros_;
};

void paintBranches(Scene& scene, std::span<const NodeId> branches, MaterialId material, const Picker& takes) {
    unshareBranches(scene, branches);
    std::vector<uint32_t> selected(scene.nodes.size());
    for (const NodeId node : collectNodes(scene.nodes, branches))
        selected[node.index] = 1;
    Painter painter(scene);
    varyMeshes(
        scene, [&](NodeId node) { return selected[node.index]; },
        [&](const Mesh& mesh, uint32_t isSelected) {
            return isSelected != 0 ? painter.painted(mesh, material, false, takes) : std::nullopt;
        });
}

void nameUniquely(Table<Material>& materials, const std::set<MaterialId>& handedDown) {
    std::unordered_map<std::string, size_t> bearers;
    for (const MaterialId material : materials.ids())
        bearers[materials[material].name] += materials.removed(material) ? 0 : 1;
    for (const MaterialId material : handedDown) {
        std::string name = materials[material].name;
        if (!name.empty() && bearers[name] == 1)
            continue;
        --bearers[name];
        do
            name = fmt::format("{}_{}", name.empty() ? "material" : name, material.index);
        while (!bearers.emplace(name, 1).second);
        materials.edit(material).name = name;
    }
}

} // namespace

void updateMaterialInheritance(Scene& scene) {
    if (materialGivers(scene).empty())
        return;
    separateLevels(scene, [&](uint32_t above, NodeId node) {
        const MaterialId own = scene.nodes.traits(node).material;
        return own ? own.index + 1 : above;
    });
    const std::vector<NodeId> givers = materialGivers(scene);
    const auto keyOf = [&](NodeId node) {
        const NodeId giver = givers[node.index];
        return giver ? scene.nodes.traits(giver).material.index : MaterialId::none;
    };
    Painter painter(scene);
    const auto hasNoneOfItsOwn = [](const Primitive& primitive) { return !primitive.material || primitive.inherits; };
    varyMeshes(scene, keyOf, [&](const Mesh& mesh, uint32_t material) {
        return painter.painted(mesh, MaterialId(material), material != MaterialId::none, hasNoneOfItsOwn);
    });

    std::set<MaterialId> handedDown;
    for (const NodeId node : scene.nodes.ids())
        if (givers[node.index] == node && !scene.nodes.removed(node))
            handedDown.insert(scene.nodes.traits(node).material);
    nameUniquely(scene.materials, handedDown);
}

void assignMaterial(Scene& scene, std::span<const NodeId> branches, MaterialId material, bool inherit) {
    if (!inherit)
        return paintBranches(scene, branches, material, [](const Primitive& /*primitive*/) { return true; });
    unshare(scene, branches);
    for (const NodeId branch : branches)
        scene.nodes.editTraits(branch).material = material;
    updateMaterialInheritance(scene);
}

void replaceMaterials(Scene& scene, std::span<const NodeId> branches, const std::set<MaterialId>& old,
                      MaterialId material) {
    paintBranches(scene, branches, material,
                  [&](const Primitive& primitive) { return old.contains(primitive.material); });
}

} // namespace scene
