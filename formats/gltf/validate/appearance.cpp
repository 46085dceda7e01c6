#include "formats/gltf/validate/checks.h"

#include <numbers>

namespace scene::gltf::rules {
namespace {

size_t texCoordOf(const Document& document, const Json& use) {
    const auto replaced = wholeNumber(use["extensions"]["KHR_texture_transform"]["texCoord"]);
    return replaced && document.declares("KHR_texture_transform") ? *replaced
                                                                  : wholeNumber(use["texCoord"]).value_or(0);
}

void checkSameUvs(const Document& document, const Cursor& use, const Json& material, IssueCode code) {
    if (use && material["normalTexture"] &&
        texCoordOf(document, *use) != texCoordOf(document, material["normalTexture"]))
        use.report(code);
}

void checkIridescence(const Cursor& at) {
    const Cursor least = at["iridescenceThicknessMinimum"];
    const Cursor texture = at["iridescenceThicknessTexture"];
    if (least && !texture)
        least.report("KHR_MATERIALS_IRIDESCENCE_THICKNESS_RANGE_WITHOUT_TEXTURE");
    if (texture && numberOr(*least, 100) == numberOr(*at["iridescenceThicknessMaximum"], 400))
        texture.report("KHR_MATERIALS_IRIDESCENCE_THICKNESS_TEXTURE_UNUSED");
}

void checkVolume(const Cursor& at, const Json& material) {
    bool transmits = false;
    for (const Json& other : material["extensions"])
        transmits = transmits || other.key().ends_with("_transmission") || !isCheckedExtension(other.key());
    if (!transmits)
        at.report("KHR_MATERIALS_VOLUME_NO_TRANSMISSION");
    if (material["doubleSided"].boolean() && at["thicknessFactor"]->number() > 0)
        at.report("KHR_MATERIALS_VOLUME_DOUBLE_SIDED");
}

void checkMaterialExtension(const Document& document, const Cursor& at, const Json& material) {
    const std::string_view name = at.key();
    Vec3 emissive(0);
    readNumbers(material["emissiveFactor"], {&emissive.x, 3});
    if (isAmong(name, "KHR_materials_unlit KHR_materials_pbrSpecularGlossiness") && material["extensions"].size() > 1)
        at.report("MULTIPLE_EXTENSIONS");
    else if (name == "KHR_materials_anisotropy")
        checkSameUvs(document, at["anisotropyTexture"], material,
                     "KHR_MATERIALS_ANISOTROPY_ANISOTROPY_TEXTURE_TEXCOORD");
    else if (name == "KHR_materials_clearcoat")
        checkSameUvs(document, at["clearcoatNormalTexture"], material,
                     "KHR_MATERIALS_CLEARCOAT_CLEARCOAT_NORMAL_TEXTURE_TEXCOORD");
    else if (name == "KHR_materials_dispersion" && !material["extensions"]["KHR_materials_volume"])
        at.report("KHR_MATERIALS_DISPERSION_NO_VOLUME");
    else if (name == "KHR_materials_emissive_strength" && emissive == Vec3(0) &&
             numberOr(*at["emissiveStrength"], 1) != 1)
        at.report("KHR_MATERIALS_EMISSIVE_STRENGTH_ZERO_FACTOR");
    else if (name == "KHR_materials_ior" && at["ior"]->number() < 1 && at["ior"]->number() != 0)
        at["ior"].report("VALUE_NOT_IN_RANGE", at["ior"].excerpt(), "0, or at least 1");
    else if (name == "KHR_materials_iridescence")
        checkIridescence(at);
    else if (name == "KHR_materials_volume")
        checkVolume(at, material);
}

void checkMaterial(const Document& document, const Cursor& material) {
    if (material["alphaCutoff"] && material["alphaMode"]->string() != "MASK")
        material["alphaCutoff"].report("MATERIAL_ALPHA_CUTOFF_INVALID_MODE");
    material["extensions"].forEachMember([&](const Cursor& extension) {
        if (document.declares(extension.key()))
            checkMaterialExtension(document, extension, *material);
    });
}

void checkProjection(const Cursor& at) {
    if (at["zfar"]->isNumber() && at["znear"]->isNumber() && at["zfar"]->number() <= at["znear"]->number())
        at.report("CAMERA_ZFAR_LEQUAL_ZNEAR");
    if (at["yfov"]->number() >= std::numbers::pi)
        at.report("CAMERA_YFOV_GEQUAL_PI");
    for (const std::string_view size : {"xmag", "ymag"})
        if (at.key() == "orthographic" && numberOr(*at[size], 1) <= 0)
            at[size].report(at[size]->number() == 0 ? IssueCode("CAMERA_XMAG_YMAG_ZERO")
                                                    : IssueCode("CAMERA_XMAG_YMAG_NEGATIVE"));
}

void checkCamera(const Cursor& camera) {
    const std::string_view type = camera["type"]->string();
    if (camera["perspective"] && camera["orthographic"])
        camera.report("ONE_OF_MISMATCH", "perspective", "orthographic");
    if (!isAmong(type, "perspective orthographic"))
        return;
    if (!camera[type])
        camera.report("UNDEFINED_PROPERTY", type);
    checkProjection(camera[type]);
}

void checkLight(const Cursor& light) {
    const std::string_view type = light["type"]->string();
    const Cursor spot = light["spot"];
    if (type == "spot" && !spot)
        light.report("UNDEFINED_PROPERTY", "spot");
    if (type != "spot" && spot)
        spot.report("EXTRA_PROPERTY");
    if (type == "directional" && light["range"])
        light["range"].report("EXTRA_PROPERTY");
    const double inner = spot["innerConeAngle"]->number();
    const double outer = numberOr(*spot["outerConeAngle"], std::numbers::pi / 4);
    if (type == "spot" && outer <= inner)
        spot["outerConeAngle"].report("KHR_LIGHTS_PUNCTUAL_LIGHT_SPOT_ANGLES", inner, outer);
}

} // namespace

void checkAppearance(const Document& document) {
    document.forEach(Kind::material, [&](const Cursor& material) { checkMaterial(document, material); });
    document.forEach(Kind::camera, checkCamera);
    document.forEach(Kind::light, checkLight);
}

MaterialNeeds needsOf(const Document& document, const Json& material) {
    MaterialNeeds needs{.hasNormalTexture = material["normalTexture"].isObject()};
    const auto addTextures = [&](const Json& object, const Schema& schema) {
        for (const Member& member : schema.members)
            if (const Json& use = object[member.name]; member.name.ends_with("Texture") && use.isObject()) {
                needs.texCoords.emplace_back(member.name, texCoordOf(document, use));
                needs.tangents =
                    needs.tangents || member.schema == &normalTextureInfo || member.name == "anisotropyTexture";
            }
    };
    const Schema& schema = *schemaOf(Kind::material);
    addTextures(material, schema);
    addTextures(material["pbrMetallicRoughness"], *schema.find("pbrMetallicRoughness")->schema);
    for (const Json& extension : material["extensions"])
        if (const std::optional<Schema> added = checkedSchema(document, extension.key(), schema))
            addTextures(extension, *added);
    return needs;
}

} // namespace scene::gltf::rules
