#pragma once

#include "libscene/render/mipmap.h"

#include <glm/ext/matrix_float3x2.hpp>

// Materials in the form that shading reads.
namespace scene::render {

/// A material's values at some fragments, with glTF's meanings.
struct MaterialInputs {
    Lanes4 color;
    Float4 metallic;
    Float4 roughness;
    Float4 occlusion;
    Lanes3 emissive;
    /// What the dielectric reflects head-on, and the weight of its whole reflection.
    Lanes3 reflectance;
    Float4 specular;
    Float4 clearcoat;
    Float4 clearcoatRoughness;
    Lanes3 sheenColor;
    Float4 sheenRoughness;
    Float4 transmission;
    Float4 thickness;
    /// Unit vectors in the eye's space, on the side that is seen.
    Lanes3 normal;
    Lanes3 clearcoatNormal;
};

inline bool isGlass(const Material& material) {
    return material.transmission > 0 && !material.unlit;
}

/// One texture of a material.
struct TextureMap {
    TextureSlot slot = TextureSlot::baseColor;
    /// Whether an occlusion texture also gives roughness and metalness from the same lookup, as most exporters pack
    /// them.
    bool packed = false;
    const std::optional<Mipmap>* image = nullptr;
    Filtering filtering;
    uint32_t texCoord = 0;
    /// The texture transform, as in `ImageUse`.
    glm::mat3x2 transform{1};
    /// A normal texture's scale, or an occlusion texture's strength.
    float amount = 1;

    Footprint transformed(const Footprint& plain) const {
        const auto linear = [&](const Lanes2& vector) {
            return splat(transform[0]) * vector.x + splat(transform[1]) * vector.y;
        };
        return {linear(plain.uv) + splat(transform[2]), linear(plain.ddx), linear(plain.ddy)};
    }
    Lanes4 sample(const Footprint& footprint) const { return image->value().sample(footprint, filtering); }
};

struct ShadingMaterial {
    const Material* source = nullptr;
    /// What the maps multiply.
    MaterialInputs factors{};
    /// The colour's comes first, if there is one.
    std::vector<TextureMap> maps;

    bool hasColorMap() const {
        return !maps.empty() && (maps[0].slot == TextureSlot::baseColor || maps[0].slot == TextureSlot::diffuse);
    }
    /// Whether what lies behind it may show.
    bool layered() const { return source->alphaMode != AlphaMode::opaque || isGlass(*source); }
};

/// Gives where a texture's pixels will be, or null if it has none to draw with.
using TextureSource = std::function<const std::optional<Mipmap>*(const ImageUse&)>;

/// `material` must outlive the result, and `uses` are its own.
ShadingMaterial prepareMaterial(const Material& material, std::vector<ImageUse> uses, const TextureSource& textures);

/// Whether the renderer draws what this material extension describes.
bool drawsExtension(std::string_view name);

} // namespace scene::render
