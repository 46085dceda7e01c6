#pragma once

#include "formats/conventions/frame.h"
#include "formats/io/options.h"
#include "formats/phong/material.h"

#include <assimp/scene.h>

#include <span>
#include <unordered_map>

// From Assimp's scene to ours, in steps that run in the order of this file.
namespace scene::assimp {

/// One of Assimp's nodes that became one of ours.
struct Placed {
    const aiNode* from = nullptr;
    NodeId node;
    bool root = false;
};

struct Conversion {
    const aiScene& from;
    /// Whether the format is Z-up by definition. Assimp turns its root accordingly, and `frame` replaces that.
    bool replacesRoot;
    /// The input's name, for what has none of its own.
    std::string stem;
    Notes& notes;
    Frame frame;

    Scene scene = emptyScene();
    std::vector<Placed> placed;
    /// Positions in `placed`, by Assimp's name.
    std::unordered_map<std::string_view, std::vector<size_t>> named;

    /// What users call the thing that Assimp calls `name`.
    std::string displayName(const aiString& name) const;
    /// The first, since equal names are chance. Null for none.
    const Placed* nodeNamed(const aiString& name) const;
};

void convertHierarchy(Conversion& conversion);
void convertMeshes(Conversion& conversion, const Locator& locator);
void convertAnimations(Conversion& conversion);
void convertCamerasAndLights(Conversion& conversion);

phong::Description descriptionOf(const aiMaterial& material);

inline std::string_view textOf(const aiString& text) {
    return text.C_Str();
}
inline Vec3 vectorOf(const aiVector3D& vector) {
    return {vector.x, vector.y, vector.z};
}
inline Vec3 vectorOf(const aiColor3D& color) {
    return {color.r, color.g, color.b};
}
inline Mat4 matrixOf(const aiMatrix4x4& m) {
    return {m.a1, m.b1, m.c1, 0, m.a2, m.b2, m.c2, 0, m.a3, m.b3, m.c3, 0, m.a4, m.b4, m.c4, 1};
}

} // namespace scene::assimp
