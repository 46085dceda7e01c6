#pragma once

#include "formats/fbx/document.h"

// A geometry's faces, and the layers that give their corners normals, colours and texture coordinates.
namespace scene::fbx {

/// A face with two corners is a line, and one with a single corner a point.
struct Faces {
    /// From a mesh or a line. Throws Error if an index is out of range.
    explicit Faces(const Object& geometry);

    std::vector<Vec3> points;
    /// For each corner of each face in turn, its index in `points`.
    std::vector<uint32_t> corners;
    std::vector<uint32_t> sizes;
};

template <class T>
struct Layer {
    std::vector<T> values;
    /// For each corner, its index in `values`. Empty if there is no such layer.
    std::vector<uint32_t> indices;

    const T& at(size_t corner) const { return values[indices[corner]]; }
    explicit operator bool() const { return !indices.empty(); }
};

/// The layers in glTF's terms. A value that the file lacks is zero, or white.
struct Layers {
    /// The points of `faces` are already in the node's space.
    Layers(const Object& geometry, const Faces& faces, const Mat3& nodeFromFile);

    /// Calls `visit(layer)` for each that there is.
    template <class Visit>
    void forEach(const Visit& visit) const {
        for (const Layer<Vec3f>* directions : {&normals, &tangents, &binormals})
            if (*directions)
                visit(*directions);
        for (const Layer<Vec2f>& set : texCoords)
            visit(set);
        for (const Layer<Vec4f>& set : colors)
            visit(set);
    }

    /// Of unit length, or zero. Where the file has no normals, they follow from its smoothing.
    Layer<Vec3f> normals, tangents, binormals;
    std::vector<Layer<Vec2f>> texCoords;
    std::vector<Layer<Vec4f>> colors;
    /// For each face, its material's place among the model's. Empty if all have the first.
    std::vector<int32_t> slots;
};

/// The name of each of `Layers::texCoords`.
std::vector<std::string_view> texCoordNames(const Object& geometry);

} // namespace scene::fbx
