#include "libscene/core/material.h"

#include <algorithm>

namespace scene {

std::vector<TextureId> texturesOf(const Material& material) {
    std::vector<TextureId> textures;
    const auto add = [&](TextureId texture) {
        if (texture && std::find(textures.begin(), textures.end(), texture) == textures.end())
            textures.push_back(texture);
    };
    for (const auto slot :
         {&Material::baseColorTexture, &Material::metallicRoughnessTexture, &Material::normalTexture,
          &Material::occlusionTexture, &Material::emissiveTexture, &Material::specularTexture,
          &Material::specularColorTexture, &Material::clearcoatTexture, &Material::clearcoatRoughnessTexture,
          &Material::clearcoatNormalTexture, &Material::sheenColorTexture, &Material::sheenRoughnessTexture,
          &Material::transmissionTexture, &Material::thicknessTexture})
        add((material.*slot).texture);
    if (const auto& workflow = material.specularGlossiness) {
        add(workflow->diffuseTexture.texture);
        add(workflow->specularGlossinessTexture.texture);
    }
    std::for_each(material.sourceTextures.begin(), material.sourceTextures.end(), add);
    return textures;
}

} // namespace scene
