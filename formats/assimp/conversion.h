#pragma once

#include "formats/assimp/source.h"
#include "formats/fbx/deformers.h"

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
    Trs local(const Trs& trs, bool root) const {
        const double outerUnits = root ? units : innerUnits;
        const Quat& turn = trs.rotation;
        return {axes * trs.translation * outerUnits,
                {turn.w, axes * Vec3(turn.x, turn.y, turn.z) * glm::determinant(axes)},
                glm::matrixCompMult(axes, axes) * trs.scale * (outerUnits / innerUnits)};
    }
};

/// One of Assimp's nodes that became one of ours.
struct Placed {
    const aiNode* from = nullptr;
    NodeId node;
    bool root = false;
    /// Moves the node's geometry, but not its children.
    Mat4 geometric{1};
    /// In FBX: its model, and the node above it that holds `fbx::Placement::outer`, if it needs one.
    const fbx::Object* model = nullptr;
    NodeId outer;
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
    /// In FBX, in the order of the rig's nodes.
    std::vector<Placed> placed;
    /// Positions in `placed`, by Assimp's name.
    std::unordered_map<std::string_view, std::vector<size_t>> named;
    /// In FBX, the shape behind each morph target of a node.
    std::map<NodeId, std::vector<fbx::Shape>> shapes;

    /// What users call the thing that Assimp calls `name`.
    std::string displayName(const aiString& name) const;
};

void convertHierarchy(Conversion& conversion);
void convertMeshes(Conversion& conversion);
void convertAnimations(Conversion& conversion);
void carryMovedSkins(Conversion& conversion);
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
