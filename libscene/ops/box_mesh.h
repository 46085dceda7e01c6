#pragma once

#include "libscene/core/scene.h"

#include <glm/ext/vector_uint4_sized.hpp>

#include <map>

// Boxes as meshes.
namespace scene {

enum class BoxShading : uint8_t {
    /// Each face has its own normal.
    flat,
    /// Normals point outwards from the centre.
    smooth
};

/// A mesh of one box, with a new matt material. `color` is linear, and blends if its alpha is below 1.
/// Throws Error if the box is empty.
MeshId makeBoxMesh(Scene& scene, const Box& box, const Vec4& color, BoxShading shading = BoxShading::flat);

/// A material that is not metal, in a linear colour.
Material boxMaterial(const Vec4& color);

/// The vertices of many boxes that are drawn as one mesh.
class BoxBatch {
public:
    static constexpr size_t trianglesPerBox = 12;
    /// Larger flat batches store no normals. glTF then asks readers for face normals, which look the same in a fifth
    /// of the bytes.
    static constexpr size_t mostBoxesWithFaceNormals = 4096;

    BoxBatch() = default;
    BoxBatch(size_t count, BoxShading shading, bool colored);

    size_t size() const { return positions_.size() / verticesPerBox_; }
    /// `meshFromBox` must be invertible, and `color` is linear. Several threads may set different boxes at once.
    void set(size_t index, const Box& box, const Mat4& meshFromBox, const Vec3& color = Vec3(1));

private:
    friend class BoxMeshWriter;

    size_t verticesPerBox_ = 8;
    std::vector<Vec3f> positions_;
    std::vector<Vec3f> normals_;
    std::vector<glm::u16vec4> colors_;
};

/// Adds batches to a scene. Primitives with the same number of boxes share their indices.
class BoxMeshWriter {
public:
    explicit BoxMeshWriter(Scene& scene) : scene_(scene) {}

    /// A large batch is cut into primitives with 16-bit indices, as far as `maxPrimitives` allows.
    MeshId add(BoxBatch batch, MaterialId material, size_t maxPrimitives = 1);

private:
    AccessorId indicesFor(size_t boxes, size_t verticesPerBox);

    Scene& scene_;
    std::map<std::pair<size_t, size_t>, AccessorId> indices_;
};

} // namespace scene
