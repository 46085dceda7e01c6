#pragma once

#include "formats/assimp/skin.h"

namespace scene::assimp {

/// What one of Assimp's meshes takes from the node that uses it.
struct MeshSetting {
    Mat4 nodeFromFile{1};
    size_t targetCount = 0;
    MaterialId material;
};

/// One primitive for each kind of element that `mesh` has: triangles, lines, points. Vertices that are equal in all
/// their values become one. Throws Error if a position is not finite.
std::vector<Primitive> convertPrimitives(Conversion& conversion, const aiMesh& mesh, const MeshSetting& setting,
                                         std::span<const Influences> influences);

} // namespace scene::assimp
