#pragma once

#include "formats/threemf/layers.h"
#include "formats/threemf/package.h"
#include "libscene/core/scene.h"

#include <array>
#include <set>

namespace scene::threemf {

/// How one triangle looks. All triangles of one material have the same arrays.
struct Appearance {
    MaterialId material;
    std::optional<std::array<Vec4f, 3>> colors;
    std::optional<std::array<Vec2f, 3>> texCoords;
};

/// The groups of properties in one model part.
class Properties {
public:
    /// All must outlive this.
    Properties(Scene& scene, const Package& package, pugi::xml_node resources, Notes& notes);

    /// A place in a group for each corner.
    using Indices = std::array<uint32_t, 3>;
    /// Plain white for the group 0. Throws Error if an index is out of range.
    Appearance appearance(uint32_t id, const Indices& indices);

private:
    enum class Kind : uint8_t { materials, colors, texture, layers };

    struct Image {
        TextureId texture;
        Bytes encoded;
        glm::bvec2 ends{false};
        /// Decoded when first needed.
        std::optional<Picture> picture;
        bool opaque = true;
    };

    struct Group {
        Kind kind = Kind::materials;
        /// Of materials and colours.
        std::vector<Vec4> colors;
        std::vector<std::string> names;
        /// Metal and roughness: none, one for all, or one for each entry.
        std::vector<Vec2> pbrs;
        std::vector<Vec2f> texCoords;
        Image* image = nullptr;
        /// Of multiproperties: each layer's group and method, and for each entry a place in each of those groups.
        std::vector<std::pair<const Group*, bool>> layers;
        std::vector<std::vector<uint32_t>> entries;
    };

    /// All that tells materials apart.
    struct MaterialKey {
        /// The group and the entry that give the name, metal and roughness.
        const Group* group = nullptr;
        uint32_t index = 0;
        /// Set if the colour is that entry's, and not in the vertices or the texture.
        bool plain = false;
        bool colored = false;
        bool blends = false;
        TextureId texture;

        auto operator<=>(const MaterialKey&) const = default;
    };

    /// The layers of one triangle.
    struct LayerStack {
        MaterialKey bottom;
        std::array<std::vector<Layer>, 3> corners;
        /// The topmost texture, its place among the layers, and its coordinates.
        const Image* top = nullptr;
        size_t topLayer = 0;
        std::array<Vec2f, 3> texCoords{};
        size_t textures = 0;
        /// Whether all textures have those coordinates.
        bool aligned = true;
    };

    void addResource(pugi::xml_node resource);
    void addImage(pugi::xml_node element);
    const Group& groupAt(pugi::xml_node user, uint32_t id) const;
    void readComposites(pugi::xml_node resource, Group& group) const;
    void readLayers(pugi::xml_node resource, Group& group) const;
    MaterialId materialOf(MaterialKey key);
    static LayerStack stackOf(const Group& group, const Indices& indices);
    Appearance layered(const LayerStack& stack);
    TextureId flatten(const Image& top, const std::vector<Layer>& layers, bool onMaterial, glm::bvec2 border);
    void noteOnce(const std::string& note);

    Scene& scene_;
    const Package& package_;
    Notes& notes_;
    std::map<uint32_t, Group> groups_;
    std::map<uint32_t, Image> images_;
    std::map<std::string, ImageId> imagesByPath_;
    std::map<uint32_t, std::vector<Vec2>> pbrs_;
    std::map<MaterialKey, MaterialId> materials_;
    std::map<std::string, TextureId> flattened_;
    size_t flattenedPixels_ = 0;
    std::set<std::string> noted_;
};

} // namespace scene::threemf
