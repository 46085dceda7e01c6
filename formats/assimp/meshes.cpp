#include "formats/assimp/primitive.h"
#include "formats/json/writer.h"

#include <algorithm>
#include <map>

namespace scene::assimp {
namespace {

/// The default weights and the names of the morph targets.
void describeTargets(Conversion& conversion, const aiMesh& from, Mesh& mesh) {
    std::string source;
    JsonWriter json(source);
    json.beginObject().key("extras").beginObject().key("targetNames").beginArray();
    for (const aiAnimMesh* target : std::span(from.mAnimMeshes, from.mNumAnimMeshes)) {
        json.value(conversion.displayName(target->mName));
        // Assimp says 1 where the file's weight is 0 or was not read.
        mesh.weights.push_back(target->mWeight == 1 ? 0 : target->mWeight);
    }
    json.endArray().endObject().endObject();
    mesh.source = keepText(conversion.scene, std::move(source));
    mesh.foreign = true;
}

/// Assimp has one mesh for each material, where we have one primitive. None if they hold nothing.
MeshId addMesh(Conversion& conversion, const Placed& placed, const std::vector<const aiMesh*>& parts,
               SkinBuilder* skin) {
    const aiMesh& mostMorphed = **std::ranges::max_element(parts, {}, &aiMesh::mNumAnimMeshes);
    const MeshSetting setting{conversion.frame.inner() * placed.geometric, mostMorphed.mNumAnimMeshes};
    Mesh mesh{.name = conversion.displayName(parts.front()->mName)};
    for (const aiMesh* part : parts) {
        const std::vector<Influences> influences = skin ? skin->influences(*part) : std::vector<Influences>();
        std::ranges::move(convertPrimitives(conversion, *part, setting, influences),
                          std::back_inserter(mesh.primitives));
    }
    if (mesh.primitives.empty())
        return {};
    if (setting.targetCount > 0)
        describeTargets(conversion, mostMorphed, mesh);
    return conversion.scene.meshes.add(std::move(mesh));
}

void addSkinnedMesh(Conversion& conversion, const Placed& placed, const std::vector<const aiMesh*>& parts) {
    SkinBuilder skin(conversion, placed);
    if (const MeshId mesh = addMesh(conversion, placed, parts, &skin)) {
        conversion.scene.nodes.setMesh(placed.node, mesh);
        conversion.scene.nodes.editTraits(placed.node).skin = skin.finish();
    }
}

} // namespace

void convertMeshes(Conversion& conversion) {
    // Nodes with the same parts and the same geometric transform share one mesh.
    std::map<std::pair<std::vector<const aiMesh*>, std::string_view>, MeshId> shared;
    for (const Placed& placed : conversion.placed) {
        std::vector<const aiMesh*> parts;
        for (const unsigned index : std::span(placed.from->mMeshes, placed.from->mNumMeshes))
            if (index < conversion.from.mNumMeshes && conversion.from.mMeshes[index]->HasPositions())
                parts.push_back(conversion.from.mMeshes[index]);
        if (std::ranges::any_of(parts, &aiMesh::HasBones)) {
            addSkinnedMesh(conversion, placed, parts);
        } else if (!parts.empty()) {
            MeshId& mesh = shared[{parts, asText(std::as_bytes(std::span(&placed.geometric, 1)))}];
            if (!mesh)
                mesh = addMesh(conversion, placed, parts, nullptr);
            conversion.scene.nodes.setMesh(placed.node, mesh);
        }
    }
    joinSkeletons(conversion.scene, conversion.stem);
}

} // namespace scene::assimp
