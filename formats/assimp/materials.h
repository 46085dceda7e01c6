#pragma once

#include "formats/assimp/conversion.h"
#include "formats/classic/material.h"

#include <variant>

namespace scene::assimp {

/// Converts each of Assimp's materials when it is first asked for.
class Materials {
public:
    explicit Materials(Conversion& conversion);

    /// The material of one of a node's meshes. Where the file has none, Assimp's plain one serves better than glTF's
    /// default, which is a metal.
    MaterialId of(const aiMesh& mesh, const Placed& user);

private:
    /// One of Assimp's materials, or one of an FBX file that it has skipped.
    using Origin = std::variant<const aiMaterial*, const fbx::Object*>;

    Origin originOf(const aiMesh& mesh, const Placed& user);

    Conversion& conversion_;
    classic::Images images_;
    std::map<Origin, MaterialId> converted_;
    /// In FBX: the model that Assimp took each mesh's material from, and Assimp's materials by name.
    std::map<const aiMesh*, const fbx::Object*> firstUsers_;
    std::map<std::string, const aiMaterial*, std::less<>> byName_;
};

} // namespace scene::assimp
