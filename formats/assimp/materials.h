#pragma once

#include "formats/assimp/images.h"

namespace scene::assimp {

/// Converts each of Assimp's materials when it is first asked for.
class Materials {
public:
    explicit Materials(Conversion& conversion);

    /// The material of one of a node's meshes. Where the file has none, Assimp's plain one serves better than glTF's
    /// default, which is a metal.
    MaterialId of(const aiMesh& mesh, const Placed& user);

private:
    const aiMaterial& sourceFor(const aiMesh& mesh, const Placed& user);

    Conversion& conversion_;
    Images images_;
    std::map<const aiMaterial*, MaterialId> converted_;
    /// In FBX: the model that Assimp took each mesh's material from, Assimp's materials by name, and the others.
    std::map<const aiMesh*, const fbx::Object*> firstUsers_;
    std::map<std::string, const aiMaterial*, std::less<>> byName_;
    std::map<const fbx::Object*, aiMaterial> skipped_;
};

} // namespace scene::assimp
