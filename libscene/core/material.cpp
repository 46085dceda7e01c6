#include "libscene/core/material.h"

#include <algorithm>

namespace scene {

std::vector<const TextureUse*> textureUsesOf(const Material& material) {
    std::vector uses{
        &material.baseColorTexture,       &material.metallicRoughnessTexture, &material.normalTexture,
        &material.occlusionTexture,       &material.emissiveTexture,          &material.specularTexture,
        &material.specularColorTexture,   &material.clearcoatTexture,         &material.clearcoatRoughnessTexture,
        &material.clearcoatNormalTexture, &material.sheenColorTexture,        &material.sheenRoughnessTexture,
        &material.transmissionTexture,    &material.thicknessTexture,         &material.anisotropyTexture};
    if (const auto& workflow = material.specularGlossiness)
        uses.insert(uses.end(), {&workflow->diffuseTexture, &workflow->specularGlossinessTexture});
    std::erase_if(uses, [](const TextureUse* use) { return !*use; });
    return uses;
}

std::vector<TextureId> texturesOf(const Material& material) {
    std::vector<TextureId> textures;
    const auto add = [&](TextureId texture) {
        if (texture && std::find(textures.begin(), textures.end(), texture) == textures.end())
            textures.push_back(texture);
    };
    for (const TextureUse* use : textureUsesOf(material))
        add(use->texture);
    std::for_each(material.sourceTextures.begin(), material.sourceTextures.end(), add);
    return textures;
}

} // namespace scene
