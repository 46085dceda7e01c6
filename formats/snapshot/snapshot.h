#pragma once

#include "libscene/edit/build.h"
#include "libscene/query/geometry.h"

// What formats without glTF's richness export: the current stage as it is drawn at rest.
namespace scene {

/// One primitive with only the vertices that it uses, morphed and skinned. Normals are of unit length. The texture
/// coordinates are those of the base colour, with its transform applied and v running upwards.
struct Surface : Vertices {
    Topology topology = Topology::triangles;
    MaterialId material;
    /// Those of the maps that use another set than the base colour, with no transform applied.
    std::vector<Vec2f> otherTexCoords;

    size_t corners() const { return static_cast<size_t>(topology); }
};

struct Snapshot {
    struct Model {
        std::string name;
        std::vector<Surface> surfaces;
    };
    /// A visible node, or one instance of its mesh.
    struct Item {
        std::string name;
        /// Positions in `items` and `models`.
        std::optional<size_t> parent;
        std::optional<size_t> model;
        Mat4 local{1};
        Mat4 world{1};
    };

    /// Throws Error if geometry is missing or corrupt.
    explicit Snapshot(const Scene& scene);

    /// Calls `visit(item, surface)` for each surface of each item.
    template <class Visit>
    void forEachSurface(const Visit& visit) const {
        for (const Item& item : items)
            if (item.model)
                for (const Surface& surface : models[*item.model].surfaces)
                    visit(item, surface);
    }

    /// The place of a surface's material in `materials`.
    size_t positionOf(MaterialId material) const;

    /// Parents come before their children.
    std::vector<Item> items;
    std::vector<Model> models;
    /// Those of the surfaces, in the order of their ids. It ends with none if a surface has none.
    std::vector<MaterialId> materials;
};

/// Of unit length, even if `normal` has no direction.
inline Vec3f unitNormal(const Vec3& normal) {
    return glm::length(normal) > 0 ? glm::normalize(normal) : Vec3(0, 1, 0);
}

/// A surface's indices under a transform: one that mirrors turns each triangle over.
std::vector<uint32_t> indicesUnder(const Surface& surface, const Mat4& transform);

/// With the texture's transform applied, and v running upwards.
Vec2f exportedTexCoord(const Vec2& stored, const TextureUse& use);

/// What is left of a texture's transform, given that the coordinates of `baseColor` are exported with its own. Nothing
/// if none is.
std::optional<Mat3> remainingTransform(const TextureUse& use, const TextureUse& baseColor);

/// The material with its colour in `baseColor` and `baseColorTexture`, whichever model it uses. White for none.
Material plainMaterial(const Scene& scene, MaterialId material);

/// The alpha that `plainMaterial` drops from a masked material, for formats that can hold a mask.
inline double alphaFactorOf(const Material& material) {
    return material.specularGlossiness ? material.specularGlossiness->diffuse.a : material.baseColor.a;
}

/// A PNG or JPEG, or none.
ImageId imageOf(const Scene& scene, const TextureUse& use);

/// The default for a texture that has none.
Sampler samplerOf(const Scene& scene, const TextureUse& use);

/// A linear colour as sRGB, with alpha, from 0 to 255.
std::array<uint8_t, 4> srgbBytes(const Vec4& color);

} // namespace scene
