#include "libscene/core/gltf/extensions.h"

#include "libscene/core/gltf/members.h"

#include <algorithm>
#include <numbers>

// Every extension that we know is one entry of `registry`: its name, its flags, the members that it adds to each type
// of object, what it depends on, and its standing. One that is not validated need only list its indices and defaults.
// It needs more only if it brings a top-level array (a Kind) or if operations read it (a field in object_fields.h).
namespace scene::gltf {
namespace {

using namespace members;
using enum Dependency;
using enum Standing;
using enum Extension::Flag;

/// A feature without an attribute or a texture is the vertex of that number.
bool hasImplicitIds(const Json& features) {
    for (const Json& ids : features["featureIds"])
        if (!ids["attribute"] && !ids["texture"])
            return true;
    return false;
}

constexpr Extension undescribed(std::string_view extension, Dependency dependencies = everything) {
    return {extension, plain, {}, dependencies, opaque};
}

constexpr Dependency rig = identity | hierarchy | primitives;
constexpr const char* holdersOfMetadata = "asset scene node mesh material image animation";

// clang-format off
// Objects inside extensions
constexpr Schema variantSchema{{}, {name.required()}, R"({"name":""})"};
constexpr Schema variantMapping{{}, {
    name, index("material", material).required(), index("variants", variant).as(list).required()}};
constexpr Schema shaderSchema{{}, {bufferView}, R"({"type":35632,"uri":"data:text/plain;base64,"})"};

constexpr std::initializer_list<Addition> meshopt{
    {"buffer", {flag("fallback").byDefault("false")}},
    {"bufferView", {index("buffer", buffer).required(), byteOffset, byteLength, count,
                    integer("byteStride").from(1).required(),
                    text("mode").among("ATTRIBUTES TRIANGLES INDICES").required(),
                    text("filter").among("NONE OCTAHEDRAL QUATERNION EXPONENTIAL COLOR").byDefault("NONE")}}};

constexpr Schema spot{{}, {
    nonNegative("innerConeAngle").to(std::numbers::pi / 2).byDefault("0"),
    number("outerConeAngle").above(0).to(std::numbers::pi / 2).byDefault("0.7853981633974483")}};
constexpr Schema lightSchema{{}, {
    name, text("type").among("directional point spot").required(), fraction("color").times(3).byDefault("[1,1,1]"),
    nonNegative("intensity").byDefault("1"), number("range").above(0), object("spot", spot)}, R"({"type":"point"})"};
constexpr Schema lightProfileSchema{{}, {text("uri"), bufferView, text("mimeType")},
    R"({"uri":"data:application/x-ies-lm-63;base64,"})"};
constexpr Schema imageLightSchema{{}, {
    index("specularImages/*/*", image), number("rotation").times(4).byDefault("[0,0,0,1]"),
    number("intensity").byDefault("1")}};

constexpr Schema audioSchema{{}, {name, text("uri"), bufferView, text("mimeType")},
    R"({"uri":"data:audio/mpeg;base64,"})"};
constexpr Schema audioSourceSchema{{}, {
    name, index("audio", audio), number("gain").byDefault("1"), number("playbackRate").byDefault("1"),
    flag("loop").byDefault("false"), flag("autoplay").byDefault("false"), flag("autoPlay").byDefault("false")}};
constexpr Schema positionalEmitter{{}, {
    text("shapeType").among("omnidirectional cone").byDefault("omnidirectional"),
    number("coneInnerAngle").byDefault("6.283185307179586"), number("coneOuterAngle").byDefault("6.283185307179586"),
    number("coneOuterGain").byDefault("0"),
    text("distanceModel").among("linear inverse exponential").byDefault("inverse"),
    number("maxDistance").byDefault("0"), number("refDistance").byDefault("1"),
    number("rolloffFactor").byDefault("1")}};
constexpr Schema emitterSchema{{}, {
    name, text("type").among("global positional").required(), number("gain").byDefault("1"),
    index("sources", sound).as(list), object("positional", positionalEmitter)}, R"({"type":"global"})"};

constexpr Schema propertyTableSchema{{}, {
    index("properties/*/values", view), index("properties/*/arrayOffsets", view),
    index("properties/*/stringOffsets", view)}, R"({"class":"","count":1})"};
constexpr Schema propertyTextureSchema{{}, {index("properties/*/index", texture)}, R"({"class":""})"};
constexpr Schema propertyAttributeSchema{{}, {}, R"({"class":""})"};

constexpr Extension registry[]{
    // Materials
    {"KHR_materials_anisotropy", validated | neutralByDefault, {{"material", {
        fraction("anisotropyStrength").byDefault("0"), number("anisotropyRotation").byDefault("0"),
        textureUse("anisotropyTexture")}}}},
    {"KHR_materials_clearcoat", validated | neutralByDefault, {{"material", {
        fraction("clearcoatFactor").byDefault("0"), textureUse("clearcoatTexture"),
        fraction("clearcoatRoughnessFactor").byDefault("0"), textureUse("clearcoatRoughnessTexture"),
        object("clearcoatNormalTexture", normalTextureInfo)}}}},
    {"KHR_materials_diffuse_transmission", validated | neutralByDefault, {{"material", {
        fraction("diffuseTransmissionFactor").byDefault("0"), textureUse("diffuseTransmissionTexture"),
        fraction("diffuseTransmissionColorFactor").times(3).byDefault("[1,1,1]"),
        textureUse("diffuseTransmissionColorTexture")}}}},
    {"KHR_materials_dispersion", validated | neutralByDefault, {{"material", {
        nonNegative("dispersion").byDefault("0")}}}},
    {"KHR_materials_emissive_strength", validated | neutralByDefault, {{"material", {
        nonNegative("emissiveStrength").byDefault("1")}}}},
    {"KHR_materials_ior", validated | neutralByDefault, {{"material", {number("ior").byDefault("1.5")}}}},
    {"KHR_materials_iridescence", validated | neutralByDefault, {{"material", {
        fraction("iridescenceFactor").byDefault("0"), textureUse("iridescenceTexture"),
        number("iridescenceIor").from(1).byDefault("1.3"), nonNegative("iridescenceThicknessMinimum").byDefault("100"),
        nonNegative("iridescenceThicknessMaximum").byDefault("400"), textureUse("iridescenceThicknessTexture")}}}},
    {"KHR_materials_pbrSpecularGlossiness", validated, {{"material", {
        fraction("diffuseFactor").times(4).byDefault("[1,1,1,1]"), textureUse("diffuseTexture"),
        fraction("specularFactor").times(3).byDefault("[1,1,1]"), fraction("glossinessFactor").byDefault("1"),
        textureUse("specularGlossinessTexture")}}}},
    {"KHR_materials_sheen", validated | neutralByDefault, {{"material", {
        fraction("sheenColorFactor").times(3).byDefault("[0,0,0]"), textureUse("sheenColorTexture"),
        fraction("sheenRoughnessFactor").byDefault("0"), textureUse("sheenRoughnessTexture")}}}},
    {"KHR_materials_specular", validated | neutralByDefault, {{"material", {
        fraction("specularFactor").byDefault("1"), textureUse("specularTexture"),
        nonNegative("specularColorFactor").times(3).byDefault("[1,1,1]"), textureUse("specularColorTexture")}}}},
    {"KHR_materials_transmission", validated | neutralByDefault, {{"material", {
        fraction("transmissionFactor").byDefault("0"), textureUse("transmissionTexture")}}}},
    {"KHR_materials_unlit", validated, {{"material", {}}}},
    {"KHR_materials_variants", validated, {
        {"root", {tableOf(variant, "variants", &variantSchema).required()}},
        {"primitive", {object("mappings", variantMapping).as(list).required()}}}},
    {"KHR_materials_volume", validated | neutralByDefault, {{"material", {
        nonNegative("thicknessFactor").byDefault("0"), textureUse("thicknessTexture"),
        number("attenuationDistance").above(0), fraction("attenuationColor").times(3).byDefault("[1,1,1]")}}}},
    {"ADOBE_materials_clearcoat_specular", neutralByDefault, {{"material", {
        number("clearcoatIor").byDefault("1.5"), number("clearcoatSpecularFactor").byDefault("1")}}}},
    {"ADOBE_materials_clearcoat_tint", neutralByDefault, {{"material", {
        number("clearcoatTintFactor").times(3).byDefault("[1,1,1]")}}}},
    {"ADOBE_materials_thin_transparency", plain, {{"material", {
        number("transmissionFactor").byDefault("1"), number("ior").byDefault("1.33")}}}},
    {"EXT_materials_bump", plain, {{"material", {number("bumpFactor").byDefault("1")}}}},
    {"MSFT_packing_normalRoughnessMetallic"},
    {"MSFT_packing_occlusionRoughnessMetallic"},
    // Shaders may work in a mesh's own space.
    {"KHR_techniques_webgl", plain, {
        {"material", {index("values/*/index", texture)}},
        {"root", {tableOf(shader, "shaders", &shaderSchema), index("programs/*/*Shader", shader),
                  index("techniques/*/uniforms/*/node", node), index("techniques/*/uniforms/*/value/index", texture)}}},
     identity | primitives},
    undescribed("NV_materials_mdl", identity | primitives),

    // Textures
    {"KHR_texture_transform", validated | neutralByDefault, {{"textureInfo", {
        number("offset").times(2).byDefault("[0,0]"), number("rotation").byDefault("0"),
        number("scale").times(2).byDefault("[1,1]"), integer("texCoord")}}}},
    {"KHR_texture_basisu", validated, {{"texture", {index("source", image)}}}},
    {"EXT_texture_webp", validated, {{"texture", {index("source", image)}}}},
    {"EXT_texture_astc"},
    {"EXT_texture_avif"},
    {"MSFT_texture_dds"},

    // Geometry and its storage
    {"KHR_mesh_quantization", validated | essential, {}, none, declared},
    {"KHR_draco_mesh_compression", validated | essential, {{"primitive", {
        bufferView.required(), index("attributes").as(dictionary).required()}}}},
    {"KHR_meshopt_compression", validated | essential, meshopt},
    {"EXT_meshopt_compression", validated | essential, meshopt},
    {"KHR_gaussian_splatting", plain, {{"primitive", {
        text("projection").byDefault("perspective"), text("sortingMethod").byDefault("cameraDistance")}}}},
    {"CESIUM_primitive_outline", plain, {{"primitive", {index("indices", accessor)}}}, vertexOrder},
    {"EXT_mesh_primitive_edge_visibility", plain, {{"primitive", {
        index("visibility", accessor), index("silhouetteNormals", accessor), index("material", material),
        index("lineStrings/*/indices", accessor), index("lineStrings/*/material", material)}}}, vertexOrder | vertexData},
    {"EXT_mesh_manifold", plain, {{"mesh", {
        index("manifoldPrimitive/attributes/*", accessor), index("manifoldPrimitive/indices", accessor),
        index("mergeIndices", accessor), index("mergeValues", accessor)}}}, vertexOrder | vertexData, hint},
    {"EXT_mesh_primitive_restart", plain, {{"mesh", {index("primitiveGroups/*/indices", accessor)}}},
     vertexOrder | vertexData | primitives, hint},

    // Nodes and scenes
    {"EXT_mesh_gpu_instancing", validated, {{"node", {attributes}}}},
    {"MSFT_lod", plain, {{"node", {index("ids", node).as(list)}}, {"material", {index("ids", material).as(list)}}}},
    {"KHR_node_visibility", validated | neutralByDefault, {{"node", {flag("visible").byDefault("true")}}}},
    {"KHR_node_selectability", validated | neutralByDefault, {{"node", {flag("selectable").byDefault("true")}}}},
    {"KHR_node_hoverability", validated | neutralByDefault, {{"node", {flag("hoverable").byDefault("true")}}}},
    {"KHR_animation_pointer", validated | essential, {{"channelTarget", {jsonPointer("pointer").required()}}}},
    {"KHR_interactivity", plain, {}, rig, computed},
    {"AGI_articulations"},
    {"AGI_stk_metadata"},
    {"CESIUM_RTC", plain, {}, origin},
    {"FB_geometry_metadata", plain, {}, vertexOrder | vertexData | hierarchy | origin, hint},
    {singleRootExtension, plain, {}, hierarchy | origin, declared},

    // Lights and sounds
    {"KHR_lights_punctual", validated, {
        {"root", {tableOf(light, "lights", &lightSchema).required()}},
        {"node", {index("light", light).required()}}}},
    {"EXT_lights_ies", plain, {
        {"root", {tableOf(lightProfile, "lights", &lightProfileSchema)}},
        {"node", {index("light", lightProfile), number("multiplier").byDefault("1"),
                  number("color").times(3).byDefault("[1,1,1]")}}}},
    {"EXT_lights_image_based", plain, {
        {"root", {tableOf(imageLight, "lights", &imageLightSchema)}},
        {"scene", {index("light", imageLight)}}}},
    {"KHR_audio_emitter", plain, {
        {"root", {tableOf(emitter, "emitters", &emitterSchema), tableOf(sound, "sources", &audioSourceSchema),
                  tableOf(audio, "audio", &audioSchema)}},
        {"scene", {index("emitters", emitter).as(list)}},
        {"node", {index("emitter", emitter), index("emitters", emitter).as(list)}}}},

    // Metadata
    {"KHR_xmp_json_ld", validated, {
        {"root", {tableOf(packet, "packets").required()}},
        {holdersOfMetadata, {index("packet", packet).required().anywhere()}}}},
    {"KHR_xmp", plain, {
        {"root", {tableOf(archivedPacket, "packets")}},
        {holdersOfMetadata, {index("packet", archivedPacket).anywhere()}}}},
    {"EXT_mesh_features", plain, {{"primitive", {
        index("featureIds/*/texture/index", texture), index("featureIds/*/propertyTable", propertyTable)}}},
     vertexOrder, data, hasImplicitIds},
    {"EXT_instance_features", plain, {{"node", {index("featureIds/*/propertyTable", propertyTable)}}}},
    {"EXT_structural_metadata", plain, {
        {"root", {tableOf(propertyTable, "propertyTables", &propertyTableSchema),
                  tableOf(propertyTexture, "propertyTextures", &propertyTextureSchema),
                  tableOf(propertyAttribute, "propertyAttributes", &propertyAttributeSchema)}},
        {"node", {index("propertyTable", propertyTable)}},
        {"primitive", {index("propertyTextures", propertyTexture).as(list),
                       index("propertyAttributes", propertyAttribute).as(list)}}}},
    // It may list nodes by number in a buffer.
    undescribed("GRIFFEL_bim_data", identity),

    // Streams, which replace data or patch the file as they play
    {"MPEG_scene_dynamic", plain, {}, everything, computed},
    undescribed("MPEG_accessor_timed"), undescribed("MPEG_animation_timing"), undescribed("MPEG_audio_spatial"),
    undescribed("MPEG_buffer_circular"), undescribed("MPEG_media"), undescribed("MPEG_mesh_linking"),
    undescribed("MPEG_texture_video"), undescribed("MPEG_viewport_recommended"),

    // Avatars
    {"VRM", negativeIndexIsNone, {{"root", {
        index("meta/texture", texture), index("humanoid/humanBones/*/node", node),
        index("firstPerson/firstPersonBone", node), index("firstPerson/meshAnnotations/?*/mesh", mesh),
        index("blendShapeMaster/blendShapeGroups/*/binds/?*/mesh", mesh),
        index("secondaryAnimation/boneGroups/*/bones/?*", node), index("secondaryAnimation/boneGroups/*/center", node),
        index("secondaryAnimation/colliderGroups/*/node", node),
        index("materialProperties/?#", material), index("materialProperties/*/textureProperties/*", texture)}}}, rig},
    {"VRMC_vrm", plain, {{"root", {
        index("meta/thumbnailImage", image), index("humanoid/humanBones/*/node", node),
        index("firstPerson/meshAnnotations/?*/node", meshNode),
        index("expressions/*/*/morphTargetBinds/?*/node", meshNode),
        index("expressions/*/*/materialColorBinds/?*/material", material),
        index("expressions/*/*/textureTransformBinds/?*/material", material)}}}, rig},
    {"VRMC_springBone", plain, {{"root", {
        index("colliders/*/node", node), index("springs/?*/joints/*/node", node), index("springs/?*/center", node)}}},
     rig},
    {"VRMC_springBone_extended_collider"},
    {"VRMC_node_constraint", plain, {{"node", {index("constraint/*/source", node)}}}, rig},
    {"VRMC_vrm_animation", plain, {{"root", {
        index("humanoid/humanBones/*/node", node), index("expressions/*/*/node", node), index("lookAt/node", node)}}},
     rig},
    {"VRMC_materials_mtoon", plain, {{"material", {
        flag("transparentWithZWrite").byDefault("false"), number("renderQueueOffsetNumber").byDefault("0"),
        number("shadeColorFactor").times(3).byDefault("[1,1,1]"), number("shadingShiftFactor").byDefault("0"),
        number("shadingToonyFactor").byDefault("0.9"), number("giEqualizationFactor").byDefault("0.9"),
        number("matcapFactor").times(3).byDefault("[1,1,1]"),
        number("parametricRimColorFactor").times(3).byDefault("[0,0,0]"), number("rimLightingMixFactor").byDefault("1"),
        number("parametricRimFresnelPowerFactor").byDefault("5"), number("parametricRimLiftFactor").byDefault("0"),
        text("outlineWidthMode").byDefault("none"), number("outlineWidthFactor").byDefault("0"),
        number("outlineColorFactor").times(3).byDefault("[0,0,0]"), number("outlineLightingMixFactor").byDefault("1"),
        number("uvAnimationScrollXSpeedFactor").byDefault("0"), number("uvAnimationScrollYSpeedFactor").byDefault("0"),
        number("uvAnimationRotationSpeedFactor").byDefault("0")}}}},
    {"VRMC_materials_hdr_emissiveMultiplier", neutralByDefault, {{"material", {
        number("emissiveMultiplier").byDefault("1")}}}},
};
// clang-format on

} // namespace

std::optional<Schema> Extension::schemaOn(const Schema& owner) const {
    for (const Addition& addition : additions)
        if (isAmong(owner.name, addition.owners))
            return addition.schema();
    return std::nullopt;
}

std::span<const Extension> knownExtensions() {
    return registry;
}

const Extension& extensionNamed(std::string_view key) {
    static constexpr Extension unknown = undescribed({});
    const Extension* found = std::ranges::find(registry, key, &Extension::name);
    return found == std::end(registry) ? unknown : *found;
}

} // namespace scene::gltf
