#pragma once

#include "formats/threemf/package.h"
#include "formats/threemf/xml.h"
#include "libscene/edit/build.h"

namespace scene::threemf {

/// Reads the meshes of one model part, and the groups of properties that colour their triangles.
class MeshReader {
public:
    /// All must outlive this.
    MeshReader(Scene& scene, const Package& package, const Mat3& sceneFromModel, Notes& notes)
        : scene_(scene), package_(package), sceneFromModel_(sceneFromModel), notes_(notes) {}

    /// Takes any child of <resources> but an object.
    void addResource(pugi::xml_node resource);
    /// None for an object without triangles.
    MeshId addMesh(pugi::xml_node object);

private:
    /// Exactly one of the three lists is filled. Colours and texture coordinates go with `material`.
    struct Group {
        std::vector<MaterialId> materials;
        std::vector<Vec4f> colors;
        std::vector<Vec2f> texCoords;
        MaterialId material;
    };
    /// Triangles with three vertices each, by their material.
    using Batches = std::map<MaterialId, Vertices>;

    MaterialId addMaterial(std::string name, const Vec4& color, TextureId texture = {});
    TextureId addTexture(pugi::xml_node element);
    void addTriangle(pugi::xml_node triangle, pugi::xml_node object, const std::vector<Vec3f>& positions,
                     Batches& batches);

    Scene& scene_;
    const Package& package_;
    Mat3 sceneFromModel_;
    Notes& notes_;
    std::map<uint32_t, Group> groups_;
    std::map<uint32_t, TextureId> textures_;
    MaterialId plain_;
};

} // namespace scene::threemf
