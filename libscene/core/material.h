#pragma once

#include "libscene/base/math.h"
#include "libscene/core/storage.h"

#include <array>

// Materials, with glTF's meanings and defaults. Colours are linear.
namespace scene {

struct Image {
    std::string name;
    std::string_view source;
    std::string mimeType;
    /// The encoded picture is in `view`, or else in `data`.
    ViewId view;
    Resource data;
};

enum class Wrap : uint16_t { repeat = 10497, clamp = 33071, mirror = 33648 };
enum class Filter : uint16_t {
    unspecified = 0,
    nearest = 9728,
    linear = 9729,
    nearestMipNearest = 9984,
    linearMipNearest = 9985,
    nearestMipLinear = 9986,
    linearMipLinear = 9987
};

struct Sampler {
    std::string name;
    std::string_view source;
    Filter magFilter = Filter::unspecified;
    Filter minFilter = Filter::unspecified;
    Wrap wrapS = Wrap::repeat;
    Wrap wrapT = Wrap::repeat;
};

struct Texture {
    std::string name;
    std::string_view source;
    SamplerId sampler;
    /// A PNG or JPEG: the only picture, or the fallback for the next two.
    ImageId image;
    ImageId webp;
    ImageId ktx2;
};

/// A material's use of a texture.
struct TextureUse {
    TextureId texture;
    uint32_t texCoord = 0;
    /// A normal texture's scale, or an occlusion texture's strength.
    double amount = 1;
    Vec2 offset{0};
    /// Radians.
    double rotation = 0;
    Vec2 scale{1};
    /// Replaces `texCoord` for readers that apply the transform.
    std::optional<uint32_t> transformTexCoord;

    explicit operator bool() const { return static_cast<bool>(texture); }
    /// The set of coordinates that it is drawn with.
    uint32_t set() const { return transformTexCoord.value_or(texCoord); }
};

enum class AlphaMode : uint8_t { opaque, mask, blend };

struct SpecularGlossiness {
    Vec4 diffuse{1};
    Vec3 specular{1};
    double glossiness = 1;
    TextureUse diffuseTexture;
    TextureUse specularGlossinessTexture;
};

struct Material {
    std::string name;
    std::string_view source;

    Vec4 baseColor{1};
    double metallic = 1;
    double roughness = 1;
    Vec3 emissive{0};
    double emissiveStrength = 1;
    TextureUse baseColorTexture;
    TextureUse metallicRoughnessTexture;
    TextureUse normalTexture;
    TextureUse occlusionTexture;
    TextureUse emissiveTexture;
    AlphaMode alphaMode = AlphaMode::opaque;
    double alphaCutoff = 0.5;
    bool doubleSided = false;
    bool unlit = false;

    double ior = 1.5;
    double specular = 1;
    Vec3 specularColor{1};
    TextureUse specularTexture;
    TextureUse specularColorTexture;

    double clearcoat = 0;
    double clearcoatRoughness = 0;
    TextureUse clearcoatTexture;
    TextureUse clearcoatRoughnessTexture;
    TextureUse clearcoatNormalTexture;

    Vec3 sheenColor{0};
    double sheenRoughness = 0;
    TextureUse sheenColorTexture;
    TextureUse sheenRoughnessTexture;

    double anisotropy = 0;
    /// Radians.
    double anisotropyRotation = 0;
    TextureUse anisotropyTexture;

    double transmission = 0;
    TextureUse transmissionTexture;
    double thickness = 0;
    TextureUse thicknessTexture;
    double attenuationDistance = infinity;
    Vec3 attenuationColor{1};

    std::optional<SpecularGlossiness> specularGlossiness;

    /// From the source, and never written: the names of all its extensions, and every texture that it uses.
    std::vector<std::string> extensions;
    std::vector<TextureId> sourceTextures;
};

/// Those of the members above that have a texture.
std::vector<const TextureUse*> textureUsesOf(const Material& material);

/// Each texture that a material uses, once, those of carried extensions too.
std::vector<TextureId> texturesOf(const Material& material);

} // namespace scene
