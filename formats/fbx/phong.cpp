#include "formats/fbx/phong.h"

#include "formats/image/codecs.h"
#include "formats/io/locator.h"

#include <algorithm>

namespace scene::fbx {
namespace {

using phong::Baking;

void place(Phong::Map& map, const TextureUse& use, const TextureUse& baseColor) {
    const std::optional<Mat3> remaining = remainingTransform(use, baseColor);
    if (!remaining)
        return;
    const Mat3& rest = *remaining;
    map.translation = Vec2(glm::inverse(rest)[2]);
    map.radians = std::atan2(rest[0].y, rest[0].x);
    map.scaling = {glm::length(rest[0]), glm::determinant(rest) / glm::length(rest[0])};
}

/// Nothing if the picture stays as it is.
std::optional<Picture> baked(const Bytes& content, const Baking& baking) {
    const auto [red, green, blue, alpha] = baking.factors;
    const bool keepsColors = !baking.channel && red == 1 && green == 1 && blue == 1;
    const bool jpeg = mediaTypeOf(content) == "image/jpeg";
    // A cut-off of zero only takes the alpha away, which JPEG has not.
    if (keepsColors && (baking.cutoff ? jpeg && *baking.cutoff <= alpha : alpha == 1))
        return {};
    Picture picture = jpeg ? decodeJpeg(content) : decodePng(content);
    return phong::bake(picture, baking) ? std::optional(std::move(picture)) : std::nullopt;
}

} // namespace

size_t PhongMaterials::fileOf(const Baking& baking) {
    const auto [entry, isNew] = baked_.try_emplace(baking, files.size());
    if (!isNew)
        return entry->second;
    const Bytes content = bytesOf(scene_, baking.image);
    const Path name = imageFileName(scene_, baking.image, content);
    if (const std::optional<Picture> picture = baked(content, baking)) {
        files.push_back({names_.take(name.stem().native(), ".png"), encodePng(*picture)});
        return entry->second;
    }
    // Several bakings may leave a picture as it is.
    const auto [plain, isFirst] = unchanged_.try_emplace(baking.image, files.size());
    if (isFirst)
        files.push_back({names_.take(name.stem().native(), name.extension().native()), content});
    return entry->second = plain->second;
}

Phong PhongMaterials::of(MaterialId id) {
    Phong phong{plainMaterial(scene_, id)};
    Material& material = phong.material;
    const auto add = [&](std::string_view property, const TextureUse& use, Baking baking) {
        baking.image = imageOf(scene_, use);
        if (!baking.image)
            return false;
        const Sampler sampler = samplerOf(scene_, use);
        const bool other = use.set() != material.baseColorTexture.set();
        Phong::Map& map = phong.maps.emplace_back(Phong::Map{property, fileOf(baking), other, sampler.wrapS,
                                                             sampler.wrapT, sampler.magFilter == Filter::nearest});
        place(map, use, material.baseColorTexture);
        return true;
    };
    const bool masked = material.alphaMode == AlphaMode::mask;
    Baking color =
        Baking::tint({Vec3(material.baseColor), masked ? alphaFactorOf(scene_.materials[id]) : material.baseColor.a});
    if (material.alphaMode != AlphaMode::blend)
        color.cutoff = masked ? material.alphaCutoff : 0;
    if (add("DiffuseColor", material.baseColorTexture, color)) {
        material.baseColor = Vec4(1);
        if (material.alphaMode != AlphaMode::opaque)
            add("TransparentColor", material.baseColorTexture, color);
    }
    const Vec3& glow = material.emissive;
    if (glow != Vec3(0) && add("EmissiveColor", material.emissiveTexture, Baking::tint({glow, 1})))
        material.emissive = Vec3(1);
    add("NormalMap", material.normalTexture, {});
    add("glTF|occlusion", material.occlusionTexture, {});
    for (const auto& [property, channel, factor] :
         {std::tuple("ShininessExponent", 1, material.roughness), std::tuple("ReflectionFactor", 2, material.metallic)})
        if (factor > 0)
            add(property, material.metallicRoughnessTexture, Baking::grey(channel, factor));
    return phong;
}

} // namespace scene::fbx
