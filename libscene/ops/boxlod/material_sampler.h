#pragma once

#include "libscene/base/once.h"
#include "libscene/ops/boxlod/surfaces.h"
#include "libscene/query/image_uses.h"

namespace scene::boxlod {

/// A point on a shape, between three of its vertices.
struct SurfacePoint {
    std::array<uint32_t, 3> vertices{};
    Vec3f barycentrics{0};

    template <class T>
    T interpolate(const Array<T>& values) const {
        return values[vertices[0]] * barycentrics.x + values[vertices[1]] * barycentrics.y +
               values[vertices[2]] * barycentrics.z;
    }
};

/// Finds out how parts look, from their materials, textures and vertex colours. Safe to use from several threads.
class MaterialSampler {
public:
    /// Decodes the textures of `parts`, if there is a decoder. One that cannot be read adds a note, and counts as
    /// white.
    MaterialSampler(const Scene& scene, std::span<const Part* const> parts, const ImageDecoder& decode, Notes& notes);

    /// False if one point tells all.
    bool varies(const Primitive& primitive) const;
    /// Over `points`, which count as much as they are opaque.
    Appearance averageAppearance(const Part& part, std::span<const SurfacePoint> points) const;

private:
    /// Those of a material that show from afar.
    struct Textures {
        ImageUse color;
        ImageUse metallicRoughness;
        ImageUse emissive;
    };

    /// Linear values at each point, or ones if there is nothing to read.
    std::vector<Vec4f> readTexture(const ImageUse& use, const Part& part, std::span<const SurfacePoint> at) const;
    std::vector<Vec4f> readColors(const Part& part, std::span<const SurfacePoint> points) const;

    const Scene& scene_;
    Material defaultMaterial_;
    std::unordered_map<MaterialId, Textures> textures_;
    /// By image index. Empty for those that are not used or cannot be read.
    std::vector<Picture> thumbnails_;
    mutable Memo<AccessorId, Array<Vec2f>> texCoords_;
    mutable Memo<AccessorId, Array<Vec4f>> colors_;
};

} // namespace scene::boxlod
