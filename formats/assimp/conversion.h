#pragma once

#include "formats/assimp/source.h"

#include <assimp/scene.h>

#include <span>

// From Assimp's scene to ours, in steps that run in the order of this file.
namespace scene::assimp {

/// How the file's space becomes metres and Y-up. It goes into every vertex and transform, so no node is added for it.
struct Frame {
    /// Swaps and flips axes.
    Mat3 axes{1};
    double units = 1;
    /// Applied below the roots. It differs from `units` where the roots carry a scale that undoes those.
    double innerUnits = 1;

    /// For vertices, and any space that belongs to a node.
    Mat4 inner() const { return {axes * innerUnits}; }
    Mat4 local(const Mat4& matrix, bool root) const {
        return Mat4(axes * (root ? units : innerUnits)) * matrix * Mat4(glm::transpose(axes) / innerUnits);
    }
};

/// One of Assimp's nodes that became one of ours.
struct Placed {
    const aiNode* from = nullptr;
    NodeId node;
    bool root = false;
    /// Moves the node's geometry, but not its children.
    Mat4 geometric{1};
    /// Goes after the rotation of each animation key.
    Quat keyCorrection{1, 0, 0, 0};
};

struct Conversion {
    const aiScene& from;
    const Source& source;
    const std::string& format;
    /// The input's name, for what has none of its own.
    std::string stem;
    const Locator& locator;
    Notes& notes;
    Frame frame;
    /// What was taken off the vertices of a node that lies far from the origin.
    std::unordered_map<const aiNode*, Vec3> offsets;

    Scene scene = emptyScene();
    std::vector<Placed> placed;
    /// Positions in `placed`, by Assimp's name.
    std::unordered_map<std::string_view, std::vector<size_t>> named;
    /// By Assimp's index. None for a material that is unused.
    std::vector<MaterialId> materials;

    /// The first node of that name, or null.
    const Placed* find(std::string_view name) const;
    /// What users call the thing that Assimp calls `name`.
    std::string displayName(const aiString& name) const;
};

void convertHierarchy(Conversion& conversion);
void convertMaterials(Conversion& conversion);
void convertMeshes(Conversion& conversion);
void convertAnimations(Conversion& conversion);
void convertCamerasAndLights(Conversion& conversion);

/// A node's custom properties as a JSON object, or empty if it has none.
std::string customProperties(const aiNode& node);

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

/// By way of its shortest text, the float 2.54 becomes the double 2.54.
inline double widened(float value) {
    return std::strtod(fmt::format("{}", value).c_str(), nullptr);
}

/// `otherwise` if it is missing or of another type.
template <class T>
T metadataOr(const aiMetadata* metadata, const char* key, T otherwise) {
    if (metadata)
        metadata->Get(std::string(key), otherwise);
    return otherwise;
}

} // namespace scene::assimp
