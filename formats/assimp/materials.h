#pragma once

#include "formats/assimp/conversion.h"
#include "formats/phong/material.h"

namespace scene::assimp {

/// Converts each of Assimp's materials when it is first asked for.
class Materials {
public:
    explicit Materials(Conversion& conversion);

    /// The material of one of a node's meshes. Where the file has none, Assimp's plain one serves better than glTF's
    /// default, which is a metal.
    MaterialId of(const aiMesh& mesh);

private:
    Conversion& conversion_;
    phong::Images images_;
    std::map<unsigned, MaterialId> converted_;
};

} // namespace scene::assimp
