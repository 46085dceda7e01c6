#pragma once

#include "libscene/core/scene.h"

#include <glm/ext/matrix_double3x2.hpp>

// Where and how images are used.
namespace scene {

/// Every form in which a texture offers its picture: the PNG or JPEG, the WebP and the KTX2, if it has them.
std::vector<ImageId> imagesOf(const Texture& texture);

/// Which image formats a reader of textures knows.
enum class ImageSupport : uint8_t { any, pngAndJpeg };

/// The one of them that is used, if any suits: the WebP, else the fallback, else the KTX2, which libscene only carries.
ImageId imageOf(const Scene& scene, TextureId texture, ImageSupport support = ImageSupport::any);

/// What a material uses a texture for, by glTF's names.
enum class TextureSlot : uint8_t {
    baseColor,
    metallicRoughness,
    normal,
    occlusion,
    emissive,
    specular,
    specularColor,
    clearcoat,
    clearcoatRoughness,
    clearcoatNormal,
    sheenColor,
    sheenRoughness,
    transmission,
    thickness,
    anisotropy,
    diffuse,
    specularGlossiness,
    /// In an extension that is only carried, so that how the texture is read is not known either.
    unknown
};

/// Of red, green and blue. Alpha is always linear.
enum class ColorSpace : uint8_t { linear, srgb, unknown };

/// One slot of one material that has a texture.
struct ImageUse {
    MaterialId material;
    TextureSlot slot = TextureSlot::unknown;
    /// Those that the slot is defined to read, such as "gb".
    std::string_view channels = "rgba";
    ColorSpace colorSpace = ColorSpace::unknown;
    TextureId texture;
    /// By `imageOf`, and so possibly none.
    ImageId image;
    /// glTF's default if the texture names none.
    Sampler sampler;
    /// The n of TEXCOORD_n.
    uint32_t texCoord = 0;
    /// KHR_texture_transform: from those coordinates, with a 1 added, to the image's.
    glm::dmat3x2 transform{1};
    /// A normal texture's scale, or an occlusion texture's strength.
    double amount = 1;
};

/// In the order of the slots.
std::vector<ImageUse> imageUsesOf(const Scene& scene, MaterialId material);

} // namespace scene
