#include "formats/assimp/materials.h"
#include "formats/assimp/primitive.h"
#include "formats/conventions/corners.h"

#include <algorithm>
#include <map>

namespace scene::assimp {
namespace {

/// Assimp has one mesh for each material, where we have one primitive.
using Parts = std::vector<std::pair<const aiMesh*, MaterialId>>;

std::span<aiAnimMesh*> targetsOf(const Parts& parts) {
    const aiMesh& most =
        *std::ranges::max_element(parts, {}, [](const auto& part) { return part.first->mNumAnimMeshes; })->first;
    return {most.mAnimMeshes, most.mNumAnimMeshes};
}

/// The default weights and the names of the morph targets.
void describeTargets(Conversion& conversion, std::span<aiAnimMesh*> targets, Mesh& mesh) {
    std::vector<std::string> names;
    for (const aiAnimMesh* target : targets) {
        names.push_back(conversion.displayName(target->mName));
        // Assimp says 1 where the file's weight is 0 or was not read.
        mesh.weights.push_back(target->mWeight == 1 ? 0 : target->mWeight);
    }
    nameTargets(conversion.scene, names, mesh);
}

/// None if the parts hold nothing.
MeshId addMesh(Conversion& conversion, const Parts& parts, SkinBuilder* skin) {
    const std::span<aiAnimMesh*> targets = targetsOf(parts);
    Mesh mesh{.name = conversion.displayName(parts.front().first->mName)};
    for (const auto& [part, material] : parts) {
        const MeshSetting setting{conversion.frame.inner(), targets.size(), material};
        const std::vector<Influences> influences = skin ? skin->influences(*part) : std::vector<Influences>();
        std::ranges::move(convertPrimitives(conversion, *part, setting, influences),
                          std::back_inserter(mesh.primitives));
    }
    if (mesh.primitives.empty())
        return {};
    if (!targets.empty())
        describeTargets(conversion, targets, mesh);
    return conversion.scene.meshes.add(std::move(mesh));
}

void addSkinnedMesh(Conversion& conversion, const Placed& placed, const Parts& parts) {
    SkinBuilder skin(conversion, placed);
    if (const MeshId mesh = addMesh(conversion, parts, &skin)) {
        conversion.scene.nodes.setMesh(placed.node, mesh);
        conversion.scene.nodes.editTraits(placed.node).skin = skin.finish();
    }
}

} // namespace

void convertMeshes(Conversion& conversion) {
    Materials materials(conversion);
    // Nodes with the same parts share one mesh.
    std::map<Parts, MeshId> shared;
    for (const Placed& placed : conversion.placed) {
        Parts parts;
        for (const unsigned index : std::span(placed.from->mMeshes, placed.from->mNumMeshes))
            if (const aiMesh* mesh = index < conversion.from.mNumMeshes ? conversion.from.mMeshes[index] : nullptr;
                mesh && mesh->HasPositions())
                parts.emplace_back(mesh, materials.of(*mesh));
        if (std::ranges::any_of(parts, [](const auto& part) { return part.first->HasBones(); })) {
            addSkinnedMesh(conversion, placed, parts);
        } else if (!parts.empty()) {
            MeshId& mesh = shared[parts];
            if (!mesh)
                mesh = addMesh(conversion, parts, nullptr);
            conversion.scene.nodes.setMesh(placed.node, mesh);
        }
    }
}

} // namespace scene::assimp
