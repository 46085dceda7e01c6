#pragma once

#include "libscene/base/once.h"
#include "libscene/ops/boxlod/surfaces.h"
#include "libscene/query/image_uses.h"

namespace scene::boxlod {

/// A place on a shape, between three of its vertices.
struct Site {
    std::array<uint32_t, 3> vertices{};
    Vec3f weights{0};

    template <class T>
    T blend(const Array<T>& values) const {
        return values[vertices[0]] * weights.x + values[vertices[1]] * weights.y + values[vertices[2]] * weights.z;
    }
};

/// Finds out how parts look, from their materials, textures and vertex colours. Safe to use from several threads.
class Painter {
public:
    /// Decodes the textures of `parts`, if there is a decoder. One that cannot be read adds a note, and counts as
    /// white.
    Painter(const Scene& scene, std::span<const Part* const> parts, const ImageDecoder& decode, Notes& notes);

    /// False if one site tells all.
    bool varies(const Primitive& primitive) const;
    /// Over `sites`, which count as much as they are opaque.
    Look averageLook(const Part& part, std::span<const Site> sites) const;

private:
    /// Those of a material that show from afar.
    struct Textures {
        ImageUse color;
        ImageUse metallicRoughness;
        ImageUse emissive;
    };

    /// Linear values at each site, or ones if there is nothing to read.
    std::vector<Vec4f> readTexture(const ImageUse& use, const Part& part, std::span<const Site> at) const;
    std::vector<Vec4f> readColors(const Part& part, std::span<const Site> sites) const;

    const Scene& scene_;
    Material defaultMaterial_;
    std::unordered_map<MaterialId, Textures> textures_;
    std::array<float, 256> linearFromByte_{};
    /// By image index. Empty for those that are not used or cannot be read.
    std::vector<Picture> thumbnails_;
    mutable Memo<AccessorId, Array<Vec2f>> texCoords_;
    mutable Memo<AccessorId, Array<Vec4f>> colors_;
};

} // namespace scene::boxlod
