#include "formats/assimp/materials.h"

#include "formats/image/codecs.h"
#include "formats/phong/exponent.h"

#include <algorithm>

namespace scene::assimp {
namespace {

using phong::Description;

Picture pictureOf(const aiTexture& texture) {
    Picture picture({texture.mWidth, texture.mHeight});
    const aiTexel* texel = texture.pcData;
    for (Pixel& pixel : picture.pixels) {
        pixel = {texel->r, texel->g, texel->b, texel->a};
        ++texel;
    }
    return picture;
}

std::optional<phong::Embedded> embeddedIn(const aiScene& from, const std::string& reference) {
    const aiTexture* texture = from.GetEmbeddedTexture(reference.c_str());
    if (!texture)
        return {};
    const auto encoded = [texture] {
        return texture->mHeight > 0
                   ? encodePng(pictureOf(*texture))
                   : Bytes::owning(std::string(reinterpret_cast<const char*>(texture->pcData), texture->mWidth));
    };
    return phong::Embedded{texture->mFilename.C_Str(), LazyBytes(encoded)};
}

Wrap wrapOf(int mode) {
    if (mode == aiTextureMapMode_Clamp || mode == aiTextureMapMode_Decal)
        return Wrap::clamp;
    return mode == aiTextureMapMode_Mirror ? Wrap::mirror : Wrap::repeat;
}

class Describer {
public:
    explicit Describer(const aiMaterial& from) : from_(from) {}

    Description run() const {
        return {.name = from_.GetName().C_Str(),
                .doubleSided = value<int>(AI_MATKEY_TWOSIDED).value_or(0) != 0,
                .diffuse = vectorOf(value<aiColor3D>(AI_MATKEY_BASE_COLOR)
                                        .value_or(value<aiColor3D>(AI_MATKEY_COLOR_DIFFUSE).value_or(aiColor3D(1)))),
                .opacity = value<float>(AI_MATKEY_OPACITY).value_or(1),
                .roughness = value<float>(AI_MATKEY_ROUGHNESS_FACTOR)
                                 .value_or(roughnessFromExponent(value<float>(AI_MATKEY_SHININESS).value_or(0))),
                .metallic = value<float>(AI_MATKEY_METALLIC_FACTOR).value_or(0),
                .emissive = vectorOf(value<aiColor3D>(AI_MATKEY_COLOR_EMISSIVE).value_or(aiColor3D())),
                .colorMap = map({aiTextureType_BASE_COLOR, aiTextureType_DIFFUSE}),
                .opacityMap = map({aiTextureType_OPACITY}),
                .roughnessMap = map({aiTextureType_DIFFUSE_ROUGHNESS}),
                .metalMap = map({aiTextureType_METALNESS}),
                .normalMap = map({aiTextureType_NORMALS, aiTextureType_NORMAL_CAMERA}),
                .bumpMap = map({aiTextureType_HEIGHT}),
                .emissionMap = map({aiTextureType_EMISSION_COLOR, aiTextureType_EMISSIVE}),
                .occlusionMap = map({aiTextureType_AMBIENT_OCCLUSION}),
                .specularMap = map({aiTextureType_SPECULAR}),
                .references = references()};
    }

private:
    template <class T>
    std::optional<T> value(const char* key, unsigned type, unsigned index) const {
        T result{};
        return from_.Get(key, type, index, result) == aiReturn_SUCCESS ? std::optional(result) : std::nullopt;
    }

    /// The first of these that the material has.
    phong::Map map(std::initializer_list<aiTextureType> types) const {
        for (const aiTextureType type : types)
            if (const auto path = value<aiString>(AI_MATKEY_TEXTURE(type, 0)); path && path->length > 0)
                return map(path->C_Str(), type);
        return {};
    }

    phong::Map map(const char* reference, aiTextureType type) const {
        const auto layout = value<aiUVTransform>(AI_MATKEY_UVTRANSFORM(type, 0)).value_or(aiUVTransform());
        return {reference,
                {layout.mTranslation.x, layout.mTranslation.y},
                {layout.mScaling.x, layout.mScaling.y},
                layout.mRotation,
                wrapOf(value<int>(AI_MATKEY_MAPPINGMODE_U(type, 0)).value_or(0)),
                wrapOf(value<int>(AI_MATKEY_MAPPINGMODE_V(type, 0)).value_or(0)),
                std::clamp(value<int>(AI_MATKEY_UVWSRC(type, 0)).value_or(0), 0, AI_MAX_NUMBER_OF_TEXTURECOORDS - 1)};
    }

    std::vector<std::string> references() const {
        std::vector<std::string> all;
        for (unsigned type = aiTextureType_DIFFUSE; type <= AI_TEXTURE_TYPE_MAX; ++type)
            for (unsigned layer = 0; const auto path = value<aiString>(AI_MATKEY_TEXTURE(type, layer)); ++layer)
                all.emplace_back(path->C_Str());
        return all;
    }

    const aiMaterial& from_;
};

} // namespace

Materials::Materials(Conversion& conversion)
    : conversion_(conversion), images_(conversion.scene, conversion.locator, conversion.notes,
                                       std::bind_front(embeddedIn, std::cref(conversion.from))) {}

MaterialId Materials::of(const aiMesh& mesh) {
    if (mesh.mMaterialIndex >= conversion_.from.mNumMaterials)
        return {};
    MaterialId& id = converted_[mesh.mMaterialIndex];
    if (!id) {
        Material material = phong::convert(Describer(*conversion_.from.mMaterials[mesh.mMaterialIndex]).run(), images_,
                                           conversion_.notes);
        // Assimp's grey would darken the colours of the vertices.
        if (mesh.HasVertexColors(0) && material.name == AI_DEFAULT_MATERIAL_NAME)
            material.baseColor = Vec4(1);
        id = conversion_.scene.materials.add(std::move(material));
    }
    return id;
}

} // namespace scene::assimp
