#pragma once

#include "libscene/render/mipmap.h"

#include <glm/ext/matrix_float2x2.hpp>

// Materials in the form that shading reads.
namespace scene::render {

/// A material's values at one point, with glTF's meanings.
struct Finish {
    Vec4f color{1};
    float metallic = 1;
    float roughness = 1;
    float occlusion = 1;
    Vec3f emissive{0};
    /// What the dielectric reflects head-on, and the weight of its whole reflection.
    Vec3f reflectance{0};
    float specular = 1;
    float clearcoat = 0;
    float clearcoatRoughness = 0;
    Vec3f sheenColor{0};
    float sheenRoughness = 0;
    float transmission = 0;
    float thickness = 0;
    /// Unit vectors in the eye's space, on the side that is seen.
    Vec3f normal{0};
    Vec3f clearcoatNormal{0};
};

/// What a texture is for.
enum class Slot : uint8_t {
    color,
    metallicRoughness,
    occlusion,
    /// Both of the two above from one lookup, as most exporters pack them.
    occlusionRoughnessMetallic,
    normal,
    emissive,
    specular,
    specularColor,
    specularGlossiness,
    clearcoat,
    clearcoatRoughness,
    clearcoatNormal,
    sheenColor,
    sheenRoughness,
    transmission,
    thickness
};

/// One texture of a material.
struct Map {
    Slot slot = Slot::color;
    const std::optional<Mipmap>* image = nullptr;
    Filtering filtering;
    uint32_t texCoord = 0;
    glm::mat2 turn{1};
    Vec2f offset{0};
    /// A normal texture's scale, or an occlusion texture's strength.
    float amount = 1;

    Footprint transformed(const Footprint& plain) const {
        return {turn * plain.at + offset, turn * plain.across, turn * plain.down};
    }
    Vec4f sample(const Footprint& footprint) const { return image->value().sample(footprint, filtering); }
};

struct Look {
    const Material* material = nullptr;
    /// What the maps multiply.
    Finish factors;
    /// The colour's comes first, if there is one.
    std::vector<Map> maps;

    /// Whether what lies behind it may show.
    bool layered() const { return material->alphaMode != AlphaMode::opaque || factors.transmission > 0; }
};

/// Gives a map with its image and filtering set, or nothing if the texture has no pixels to draw with.
using TextureSource = std::function<std::optional<Map>(TextureId, Encoding)>;

/// `material` must outlive the result.
Look lookOf(const Material& material, const TextureSource& textures);

/// Whether the renderer draws what this material extension describes.
bool drawsExtension(std::string_view name);

} // namespace scene::render
