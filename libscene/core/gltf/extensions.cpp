#include "libscene/core/gltf/extensions.h"

#include <algorithm>

namespace scene::gltf {
namespace {

/// A feature without an attribute or a texture is the vertex of that number.
bool hasImplicitIds(const Json& features) {
    for (const Json& ids : features["featureIds"])
        if (!ids["attribute"] && !ids["texture"])
            return true;
    return false;
}

Extension layer(std::string_view name, std::string_view defaults) {
    return {.name = name, .defaults = defaults, .neutralByDefault = true};
}

Extension undescribed(std::string_view name, Dependency dependencies = Dependency::everything) {
    return {name, {}, dependencies, Standing::opaque};
}

std::vector<Extension> makeRegistry() {
    using enum Kind;
    using enum Dependency;
    using enum Standing;
    constexpr Dependency rig = identity | hierarchy | primitives;
    // clang-format off
    return {
        // Materials and textures
        layer("KHR_materials_anisotropy", R"({"anisotropyStrength":0,"anisotropyRotation":0})"),
        layer("KHR_materials_clearcoat", R"({"clearcoatFactor":0,"clearcoatRoughnessFactor":0})"),
        layer("KHR_materials_diffuse_transmission",
              R"({"diffuseTransmissionFactor":0,"diffuseTransmissionColorFactor":[1,1,1]})"),
        layer("KHR_materials_dispersion", R"({"dispersion":0})"),
        layer("KHR_materials_emissive_strength", R"({"emissiveStrength":1})"),
        layer("KHR_materials_ior", R"({"ior":1.5})"),
        layer("KHR_materials_iridescence", R"({"iridescenceFactor":0,"iridescenceIor":1.3,
              "iridescenceThicknessMinimum":100,"iridescenceThicknessMaximum":400})"),
        layer("KHR_materials_sheen", R"({"sheenColorFactor":[0,0,0],"sheenRoughnessFactor":0})"),
        layer("KHR_materials_specular", R"({"specularFactor":1,"specularColorFactor":[1,1,1]})"),
        layer("KHR_materials_transmission", R"({"transmissionFactor":0})"),
        layer("KHR_materials_volume", R"({"thicknessFactor":0,"attenuationColor":[1,1,1]})"),
        layer("KHR_texture_transform", R"({"offset":[0,0],"rotation":0,"scale":[1,1]})"),
        layer("ADOBE_materials_clearcoat_specular", R"({"clearcoatIor":1.5,"clearcoatSpecularFactor":1})"),
        layer("ADOBE_materials_clearcoat_tint", R"({"clearcoatTintFactor":[1,1,1]})"),
        {.name = "ADOBE_materials_thin_transparency", .defaults = R"({"transmissionFactor":1,"ior":1.33})"},
        {.name = "KHR_materials_pbrSpecularGlossiness",
         .defaults = R"({"diffuseFactor":[1,1,1,1],"specularFactor":[1,1,1],"glossinessFactor":1})"},
        {.name = "EXT_materials_bump", .defaults = R"({"bumpFactor":1})"},
        {"KHR_materials_unlit"},
        {"KHR_materials_variants", {{mesh, "primitives/*/@/mappings/*/material", material},
                                    {mesh, "primitives/*/@/mappings/*/variants/*", variant}}},
        {"MSFT_packing_normalRoughnessMetallic"}, {"MSFT_packing_occlusionRoughnessMetallic"},
        {"KHR_texture_basisu"}, {"EXT_texture_astc"}, {"EXT_texture_avif"}, {"EXT_texture_webp"}, {"MSFT_texture_dds"},
        // Shaders may work in a mesh's own space.
        {"KHR_techniques_webgl", {{material, "@/values/*/index", texture},
                                  {root, "@/programs/*/*Shader", shader},
                                  {root, "@/techniques/*/uniforms/*/node", node},
                                  {root, "@/techniques/*/uniforms/*/value/index", texture},
                                  {shader, "bufferView", view}}, identity | primitives},
        undescribed("NV_materials_mdl", identity | primitives),

        // Geometry and its storage
        {.name = "KHR_mesh_quantization", .standing = declared},
        {"KHR_draco_mesh_compression", {{mesh, "primitives/*/@/bufferView", view}}},
        {"KHR_meshopt_compression", {{view, "@/buffer", buffer}}},
        {"EXT_meshopt_compression", {{view, "@/buffer", buffer}}},
        {.name = "KHR_gaussian_splatting",
         .defaults = R"({"projection":"perspective","sortingMethod":"cameraDistance"})"},
        {"CESIUM_primitive_outline", {{mesh, "primitives/*/@/indices", accessor}}, vertexOrder},
        {"EXT_mesh_primitive_edge_visibility", {{mesh, "primitives/*/@/visibility", accessor},
                                                {mesh, "primitives/*/@/silhouetteNormals", accessor},
                                                {mesh, "primitives/*/@/material", material},
                                                {mesh, "primitives/*/@/lineStrings/*/indices", accessor},
                                                {mesh, "primitives/*/@/lineStrings/*/material", material}}, vertexOrder},
        {"EXT_mesh_manifold", {{mesh, "@/manifoldPrimitive/attributes/*", accessor},
                               {mesh, "@/manifoldPrimitive/indices", accessor},
                               {mesh, "@/mergeIndices", accessor},
                               {mesh, "@/mergeValues", accessor}}, vertexOrder | vertexData, hint},
        {"EXT_mesh_primitive_restart", {{mesh, "@/primitiveGroups/*/indices", accessor}},
         vertexOrder | vertexData | primitives, hint},

        // Nodes and scenes
        {"EXT_mesh_gpu_instancing", {{node, "@/attributes/*", accessor}}},
        {"MSFT_lod", {{node, "@/ids/*", node}, {material, "@/ids/*", material}}},
        layer("KHR_node_visibility", R"({"visible":true})"),
        layer("KHR_node_selectability", R"({"selectable":true})"),
        layer("KHR_node_hoverability", R"({"hoverable":true})"),
        {"KHR_animation_pointer", {{animation, "channels/*/target/@/pointer", anyKind}}},
        {"KHR_interactivity", {}, rig, computed},
        {"AGI_articulations"}, {"AGI_stk_metadata"},
        {"CESIUM_RTC", {}, origin},
        {"FB_geometry_metadata", {}, vertexOrder | vertexData | hierarchy | origin, hint},
        {singleRootExtension, {}, hierarchy | origin, declared},

        // Lights and sounds
        {"KHR_lights_punctual", {{node, "@/light", light}}},
        {.name = "EXT_lights_ies", .indices = {{node, "@/light", lightProfile}, {lightProfile, "bufferView", view}},
         .defaults = R"({"multiplier":1,"color":[1,1,1]})"},
        {"EXT_lights_image_based", {{stage, "@/light", imageLight}, {imageLight, "specularImages/*/*", image}}},
        {"KHR_audio_emitter", {{stage, "@/emitters/*", emitter}, {node, "@/emitter", emitter},
                               {node, "@/emitters/*", emitter}, {emitter, "sources/*", sound},
                               {sound, "audio", audio}, {audio, "bufferView", view}}},

        // Metadata
        {"KHR_xmp_json_ld", {{anyKind, "**/@/packet", packet}}},
        {"KHR_xmp", {{anyKind, "**/@/packet", archivedPacket}}},
        {.name = "EXT_mesh_features",
         .indices = {{mesh, "primitives/*/@/featureIds/*/texture/index", texture},
                     {mesh, "primitives/*/@/featureIds/*/propertyTable", propertyTable}},
         .dependencies = vertexOrder, .dependsIf = hasImplicitIds},
        {"EXT_instance_features", {{node, "@/featureIds/*/propertyTable", propertyTable}}},
        {"EXT_structural_metadata", {{node, "@/propertyTable", propertyTable},
                                     {mesh, "primitives/*/@/propertyTextures/*", propertyTexture},
                                     {mesh, "primitives/*/@/propertyAttributes/*", propertyAttribute},
                                     {propertyTable, "properties/*/values", view},
                                     {propertyTable, "properties/*/arrayOffsets", view},
                                     {propertyTable, "properties/*/stringOffsets", view},
                                     {propertyTexture, "properties/*/index", texture}}},
        // It may list nodes by number in a buffer.
        undescribed("GRIFFEL_bim_data", identity),

        // Streams, which replace data or patch the file as they play
        {"MPEG_scene_dynamic", {}, everything, computed},
        undescribed("MPEG_accessor_timed"), undescribed("MPEG_animation_timing"), undescribed("MPEG_audio_spatial"),
        undescribed("MPEG_buffer_circular"), undescribed("MPEG_media"), undescribed("MPEG_mesh_linking"),
        undescribed("MPEG_texture_video"), undescribed("MPEG_viewport_recommended"),

        // Avatars
        {.name = "VRM",
         .indices = {{root, "@/meta/texture", texture},
                     {root, "@/humanoid/humanBones/*/node", node},
                     {root, "@/firstPerson/firstPersonBone", node},
                     {root, "@/firstPerson/meshAnnotations/?*/mesh", mesh},
                     {root, "@/blendShapeMaster/blendShapeGroups/*/binds/?*/mesh", mesh},
                     {root, "@/secondaryAnimation/boneGroups/*/bones/?*", node},
                     {root, "@/secondaryAnimation/boneGroups/*/center", node},
                     {root, "@/secondaryAnimation/colliderGroups/*/node", node},
                     {root, "@/materialProperties/?#", material},
                     {root, "@/materialProperties/*/textureProperties/*", texture}},
         .dependencies = rig, .negativeIndexIsNone = true},
        {"VRMC_vrm", {{root, "@/meta/thumbnailImage", image},
                      {root, "@/humanoid/humanBones/*/node", node},
                      {root, "@/firstPerson/meshAnnotations/?*/node", meshNode},
                      {root, "@/expressions/*/*/morphTargetBinds/?*/node", meshNode},
                      {root, "@/expressions/*/*/materialColorBinds/?*/material", material},
                      {root, "@/expressions/*/*/textureTransformBinds/?*/material", material}}, rig},
        {"VRMC_springBone", {{root, "@/colliders/*/node", node}, {root, "@/springs/?*/joints/*/node", node},
                             {root, "@/springs/?*/center", node}}, rig},
        {"VRMC_springBone_extended_collider"},
        {"VRMC_node_constraint", {{node, "@/constraint/*/source", node}}, rig},
        {"VRMC_vrm_animation", {{root, "@/humanoid/humanBones/*/node", node}, {root, "@/expressions/*/*/node", node},
                                {root, "@/lookAt/node", node}}, rig},
        {.name = "VRMC_materials_mtoon", .defaults = R"({"transparentWithZWrite":false,"renderQueueOffsetNumber":0,
         "shadeColorFactor":[1,1,1],"shadingShiftFactor":0,"shadingToonyFactor":0.9,"giEqualizationFactor":0.9,
         "matcapFactor":[1,1,1],"parametricRimColorFactor":[0,0,0],"rimLightingMixFactor":1,
         "parametricRimFresnelPowerFactor":5,"parametricRimLiftFactor":0,"outlineWidthMode":"none",
         "outlineWidthFactor":0,"outlineColorFactor":[0,0,0],"outlineLightingMixFactor":1,
         "uvAnimationScrollXSpeedFactor":0,"uvAnimationScrollYSpeedFactor":0,"uvAnimationRotationSpeedFactor":0})"},
        layer("VRMC_materials_hdr_emissiveMultiplier", R"({"emissiveMultiplier":1})"),
    };
    // clang-format on
}

} // namespace

std::span<const Extension> knownExtensions() {
    static const std::vector<Extension> registry = makeRegistry();
    return registry;
}

const Extension& extensionNamed(std::string_view name) {
    static const Extension unknown = undescribed({});
    const std::span<const Extension> known = knownExtensions();
    const auto found = std::ranges::find(known, name, &Extension::name);
    return found == known.end() ? unknown : *found;
}

} // namespace scene::gltf
