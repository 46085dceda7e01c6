#pragma once

#include "libscene/query/geometry.h"
#include "libscene/render/shading_material.h"

#include <map>

namespace scene::render {

/// All that shading needs of one primitive besides its shape.
struct MaterialBinding {
    const ShadingMaterial* material = nullptr;
    /// In the order of the material's maps. One is empty where the primitive lacks that set.
    std::vector<Array<Vec2f>> texCoords;
    /// Empty for white.
    Array<Vec4f> colors;
};

/// A scene's materials, textures and vertex attributes. Each is prepared when first drawn and kept for later pictures.
class MaterialCache {
public:
    /// `scene` must outlive this.
    MaterialCache(const Scene& scene, ImageDecoder decoder, VariantId variant);

    /// Call it before each picture, with the scene or with a copy from `Playback`, whose materials then count.
    void follow(const Scene& posed);
    /// The result lives until the next `follow`, and its textures can be read after the next `decodeImages`. Throws
    /// Error if an attribute is corrupt.
    const MaterialBinding& bind(const Part& part, std::span<const double> morphWeights = {});
    /// Decodes the new bindings' images on all cores. Throws Error, naming an image, if it is missing or corrupt.
    void decodeImages();

    /// Records something that is not drawn as specified, unless it has been already.
    void note(std::string_view text);
    const Notes& notes() const { return notes_; }
    /// Whether some texture was left out for want of pixels.
    bool lacksTextures() const { return lacksTextures_; }

private:
    using ImageKey = std::pair<ImageId, ColorSpace>;

    const MaterialBinding& unmorphed(const Part& part);
    const ShadingMaterial& material(MaterialId id);
    const std::optional<Mipmap>* texture(const ImageUse& use);

    const Scene& scene_;
    const Scene* posed_ = &scene_;
    ImageDecoder decoder_;
    VariantId variant_;
    Material defaultMaterial_;
    /// For points and lines that state no colour at all. In glTF's white they would hardly show.
    ShadingMaterial bareLines_{&defaultMaterial_, {.color = splat(Vec4f(0.1F, 0.1F, 0.1F, 1))}};
    std::unordered_map<const Primitive*, MaterialBinding> bindings_;
    std::map<std::pair<const Primitive*, std::vector<double>>, MaterialBinding> morphed_;
    std::unordered_map<MaterialId, ShadingMaterial> materials_;
    std::unordered_map<AccessorId, Array<Vec2f>> texCoords_;
    std::unordered_map<AccessorId, Array<Vec4f>> colors_;
    std::map<ImageKey, std::optional<Mipmap>> images_;
    Notes notes_;
    bool lacksTextures_ = false;
};

} // namespace scene::render
