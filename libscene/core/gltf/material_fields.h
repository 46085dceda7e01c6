#pragma once

#include "libscene/core/gltf/fields.h"
#include "libscene/core/gltf/references.h"

// Which field of a material, a texture or a sampler each JSON member fills.
namespace scene::gltf {

void bindFields(FieldsOf<Sampler> auto& io) {
    io.field("name", &Sampler::name);
    io.field("magFilter", &Sampler::magFilter);
    io.field("minFilter", &Sampler::minFilter);
    io.field("wrapS", &Sampler::wrapS);
    io.field("wrapT", &Sampler::wrapT);
}

void bindFields(FieldsOf<Texture> auto& io) {
    io.field("name", &Texture::name);
    io.field("sampler", &Texture::sampler);
    io.field("source", &Texture::image);
    io.group("extensions", [&] {
        io.group("EXT_texture_webp", [&] { io.field("source", &Texture::webp); });
        io.group("KHR_texture_basisu", [&] { io.field("source", &Texture::ktx2); });
    });
}

void bindFields(FieldsOf<TextureUse> auto& io, std::string_view amountKey = {}) {
    io.field("index", &TextureUse::texture);
    io.field("texCoord", &TextureUse::texCoord);
    if (!amountKey.empty())
        io.field(amountKey, &TextureUse::amount);
    io.group("extensions", [&] {
        io.group("KHR_texture_transform", [&] {
            io.field("offset", &TextureUse::offset);
            io.field("rotation", &TextureUse::rotation);
            io.field("scale", &TextureUse::scale);
            io.field("texCoord", &TextureUse::transformTexCoord);
        });
    });
}

void bindFields(FieldsOf<SpecularGlossiness> auto& io) {
    io.field("diffuseFactor", &SpecularGlossiness::diffuse);
    io.object("diffuseTexture", &SpecularGlossiness::diffuseTexture);
    io.field("specularFactor", &SpecularGlossiness::specular);
    io.field("glossinessFactor", &SpecularGlossiness::glossiness);
    io.object("specularGlossinessTexture", &SpecularGlossiness::specularGlossinessTexture);
}

template <FieldsOf<Material> Io>
void bindExtensions(Io& io) {
    if constexpr (Io::reading)
        io.row.unlit = io.has("KHR_materials_unlit", false);
    else if (io.row.unlit)
        io.json.key("KHR_materials_unlit").raw("{}");
    io.group("KHR_materials_emissive_strength", [&] { io.field("emissiveStrength", &Material::emissiveStrength); });
    io.group("KHR_materials_ior", [&] { io.field("ior", &Material::ior); });
    io.group("KHR_materials_specular", [&] {
        io.field("specularFactor", &Material::specular);
        io.object("specularTexture", &Material::specularTexture);
        io.field("specularColorFactor", &Material::specularColor);
        io.object("specularColorTexture", &Material::specularColorTexture);
    });
    io.group("KHR_materials_clearcoat", [&] {
        io.field("clearcoatFactor", &Material::clearcoat);
        io.object("clearcoatTexture", &Material::clearcoatTexture);
        io.field("clearcoatRoughnessFactor", &Material::clearcoatRoughness);
        io.object("clearcoatRoughnessTexture", &Material::clearcoatRoughnessTexture);
        io.object("clearcoatNormalTexture", &Material::clearcoatNormalTexture, "scale");
    });
    io.group("KHR_materials_sheen", [&] {
        io.field("sheenColorFactor", &Material::sheenColor);
        io.object("sheenColorTexture", &Material::sheenColorTexture);
        io.field("sheenRoughnessFactor", &Material::sheenRoughness);
        io.object("sheenRoughnessTexture", &Material::sheenRoughnessTexture);
    });
    io.group("KHR_materials_anisotropy", [&] {
        io.field("anisotropyStrength", &Material::anisotropy);
        io.field("anisotropyRotation", &Material::anisotropyRotation);
        io.object("anisotropyTexture", &Material::anisotropyTexture);
    });
    io.group("KHR_materials_transmission", [&] {
        io.field("transmissionFactor", &Material::transmission);
        io.object("transmissionTexture", &Material::transmissionTexture);
    });
    io.group("KHR_materials_volume", [&] {
        io.field("thicknessFactor", &Material::thickness);
        io.object("thicknessTexture", &Material::thicknessTexture);
        io.field("attenuationDistance", &Material::attenuationDistance);
        io.field("attenuationColor", &Material::attenuationColor);
    });
    io.object("KHR_materials_pbrSpecularGlossiness", &Material::specularGlossiness);
}

template <FieldsOf<Material> Io>
void bindFields(Io& io) {
    io.field("name", &Material::name);
    io.group("pbrMetallicRoughness", [&] {
        io.field("baseColorFactor", &Material::baseColor);
        io.object("baseColorTexture", &Material::baseColorTexture);
        io.field("metallicFactor", &Material::metallic);
        io.field("roughnessFactor", &Material::roughness);
        io.object("metallicRoughnessTexture", &Material::metallicRoughnessTexture);
    });
    io.object("normalTexture", &Material::normalTexture, "scale");
    io.object("occlusionTexture", &Material::occlusionTexture, "strength");
    io.object("emissiveTexture", &Material::emissiveTexture);
    io.field("emissiveFactor", &Material::emissive);
    io.word("alphaMode", &Material::alphaMode, {"OPAQUE", "MASK", "BLEND"});
    io.field("alphaCutoff", &Material::alphaCutoff);
    io.field("doubleSided", &Material::doubleSided);
    io.group("extensions", [&] { bindExtensions(io); });
    if constexpr (Io::reading) {
        for (const Json& extension : io.json()["extensions"])
            io.row.extensions.emplace_back(extension.key());
        for (const Reference& reference : findMentions(Kind::material, io.json()).references)
            if (reference.target.kind == Kind::texture)
                io.row.sourceTextures.emplace_back(reference.target.index);
    }
}

} // namespace scene::gltf
