#include "formats/assimp/conversion.h"
#include "formats/phong/exponent.h"

namespace scene::assimp {
namespace {

template <class T>
T valueOr(const T& otherwise, const aiMaterial& material, const char* key, unsigned type, unsigned index) {
    T value{};
    return material.Get(key, type, index, value) == aiReturn_SUCCESS ? value : otherwise;
}

Wrap wrapOf(int mode) {
    if (mode == aiTextureMapMode_Clamp || mode == aiTextureMapMode_Decal)
        return Wrap::clamp;
    return mode == aiTextureMapMode_Mirror ? Wrap::mirror : Wrap::repeat;
}

phong::Map mapOf(const aiMaterial& from, aiTextureType type) {
    const aiUVTransform transform = valueOr(aiUVTransform(), from, AI_MATKEY_UVTRANSFORM(type, 0));
    return {valueOr(aiString(), from, AI_MATKEY_TEXTURE(type, 0)).C_Str(),
            {transform.mTranslation.x, transform.mTranslation.y},
            {transform.mScaling.x, transform.mScaling.y},
            transform.mRotation,
            wrapOf(valueOr(0, from, AI_MATKEY_MAPPINGMODE_U(type, 0))),
            wrapOf(valueOr(0, from, AI_MATKEY_MAPPINGMODE_V(type, 0)))};
}

} // namespace

phong::Description descriptionOf(const aiMaterial& material) {
    phong::Description result{
        .name = material.GetName().C_Str(),
        .doubleSided = valueOr(0, material, AI_MATKEY_TWOSIDED) != 0,
        .diffuse = vectorOf(valueOr(aiColor3D(1), material, AI_MATKEY_COLOR_DIFFUSE)),
        .opacity = valueOr(1.0F, material, AI_MATKEY_OPACITY),
        .roughness = static_cast<float>(roughnessFromExponent(valueOr(0.0F, material, AI_MATKEY_SHININESS))),
        .emissive = vectorOf(valueOr(aiColor3D(), material, AI_MATKEY_COLOR_EMISSIVE)),
        .colorMap = mapOf(material, aiTextureType_DIFFUSE),
        .opacityMap = mapOf(material, aiTextureType_OPACITY),
        .normalMap = mapOf(material, aiTextureType_NORMALS),
        .bumpMap = mapOf(material, aiTextureType_HEIGHT),
        .emissionMap = mapOf(material, aiTextureType_EMISSIVE),
        .specularMap = mapOf(material, aiTextureType_SPECULAR)};
    aiString path;
    for (unsigned type = aiTextureType_DIFFUSE; type <= AI_TEXTURE_TYPE_MAX; ++type)
        for (unsigned layer = 0; material.Get(AI_MATKEY_TEXTURE(type, layer), path) == aiReturn_SUCCESS; ++layer)
            result.references.emplace_back(path.C_Str());
    return result;
}

} // namespace scene::assimp
