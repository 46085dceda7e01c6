#include "libscene/core/gltf/members.h"

// The objects of glTF 2.0 itself. The validator reports missing members in the order that they have here.
namespace scene::gltf {

using namespace members;

// clang-format off
constexpr Member textureIndex = index("index", texture).required();
constexpr Member texCoord = integer("texCoord").byDefault("0");
constexpr Schema textureInfo{"textureInfo", {textureIndex, texCoord}};
constexpr Schema normalTextureInfo{"textureInfo", {textureIndex, texCoord, number("scale").byDefault("1")}};
constexpr Schema occlusionTextureInfo{"textureInfo", {textureIndex, texCoord, fraction("strength").byDefault("1")}};

namespace {

// Storage
constexpr Schema bufferSchema{"buffer", {name, text("uri"), byteLength}};
constexpr Schema viewSchema{"bufferView", {
    name, index("buffer", buffer).required(), byteOffset, byteLength, integer("byteStride").from(4).to(252),
    integer("target").among("34962 34963")}};
constexpr Schema sparseIndices{"sparseIndices", {
    bufferView.required(), byteOffset, integer("componentType").among("5121 5123 5125").required()}};
constexpr Schema sparseValues{"sparseValues", {bufferView.required(), byteOffset}};
constexpr Schema sparse{"sparse", {
    count, object("indices", sparseIndices).required(), object("values", sparseValues).required()}};
constexpr Schema accessorSchema{"accessor", {
    name, bufferView, byteOffset.beside("bufferView"), count, flag("normalized").byDefault("false"),
    integer("componentType").among("5120 5121 5122 5123 5125 5126").required(),
    text("type").among("SCALAR VEC2 VEC3 VEC4 MAT2 MAT3 MAT4").required(),
    number("min").as(list), number("max").as(list), object("sparse", sparse)}};

// Materials
constexpr Schema imageSchema{"image", {name, text("uri"), text("mimeType"), bufferView.beside("mimeType")}};
constexpr Schema samplerSchema{"sampler", {
    name, integer("magFilter").among("9728 9729"), integer("minFilter").among("9728 9729 9984 9985 9986 9987"),
    integer("wrapS").among("33071 33648 10497").byDefault("10497"),
    integer("wrapT").among("33071 33648 10497").byDefault("10497")}};
constexpr Schema textureSchema{"texture", {name, index("sampler", sampler), index("source", image)}};
constexpr Schema metallicRoughness{"pbrMetallicRoughness", {
    fraction("baseColorFactor").times(4).byDefault("[1,1,1,1]"), textureUse("baseColorTexture"),
    fraction("metallicFactor").byDefault("1"), fraction("roughnessFactor").byDefault("1"),
    textureUse("metallicRoughnessTexture")}};
constexpr Schema materialSchema{"material", {
    name, object("pbrMetallicRoughness", metallicRoughness).byDefault("{}"),
    object("normalTexture", normalTextureInfo), object("occlusionTexture", occlusionTextureInfo),
    textureUse("emissiveTexture"), fraction("emissiveFactor").times(3).byDefault("[0,0,0]"),
    text("alphaMode").among("OPAQUE MASK BLEND").byDefault("OPAQUE"), nonNegative("alphaCutoff").byDefault("0.5"),
    flag("doubleSided").byDefault("false")}};

// Meshes and their motion
constexpr Schema primitive{"primitive", {
    attributes, index("indices", accessor), index("material", material), integer("mode").to(6).byDefault("4"),
    index("targets", accessor).as(listOfDictionaries)}};
constexpr Schema meshSchema{"mesh", {
    name, object("primitives", primitive).as(list).required(), number("weights").as(list)}};
constexpr Schema skinSchema{"skin", {
    name, index("inverseBindMatrices", accessor), index("skeleton", node), index("joints", node).as(list).required()}};
constexpr Schema channelTarget{"channelTarget", {index("node", node), text("path").required()}};
constexpr Schema channel{"channel", {index("sampler").required(), object("target", channelTarget).required()}};
constexpr Schema animationSampler{"animationSampler", {
    index("input", accessor).required(), index("output", accessor).required(),
    text("interpolation").among("LINEAR STEP CUBICSPLINE").byDefault("LINEAR")}};
constexpr Schema animationSchema{"animation", {
    name, object("channels", channel).as(list).required(), object("samplers", animationSampler).as(list).required()}};

// The hierarchy
constexpr Schema perspective{"perspective", {
    number("aspectRatio").above(0), number("yfov").above(0).required(), number("zfar").above(0),
    number("znear").above(0).required()}};
constexpr Schema orthographic{"orthographic", {
    number("xmag").required(), number("ymag").required(), number("zfar").above(0).required(),
    nonNegative("znear").required()}};
constexpr Schema cameraSchema{"camera", {
    name, text("type").among("perspective orthographic").required(), object("perspective", perspective),
    object("orthographic", orthographic)}, R"({"type":"perspective","perspective":{"yfov":1,"znear":1}})"};
constexpr Schema nodeSchema{"node", {
    name, index("mesh", mesh), number("translation").times(3).byDefault("[0,0,0]"),
    number("rotation").from(-1).to(1).times(4).byDefault("[0,0,0,1]"), number("scale").times(3).byDefault("[1,1,1]"),
    index("children", node).as(list), number("matrix").times(16).byDefault("[1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1]"),
    index("camera", camera), index("skin", skin).beside("mesh"), number("weights").as(list).beside("mesh")}};
constexpr Schema sceneSchema{"scene", {name, index("nodes", node).as(list)}};
constexpr Schema asset{"asset", {text("copyright"), text("generator"), text("version").required(), text("minVersion")}};

} // namespace

constexpr Schema rootSchema{"root", {
    object("asset", asset).required(), index("scene", stage),
    text("extensionsUsed").as(list), text("extensionsRequired").as(list).beside("extensionsUsed"),
    tableOf(accessor, "accessors", &accessorSchema), tableOf(animation, "animations", &animationSchema),
    tableOf(buffer, "buffers", &bufferSchema), tableOf(view, "bufferViews", &viewSchema),
    tableOf(camera, "cameras", &cameraSchema), tableOf(image, "images", &imageSchema),
    tableOf(material, "materials", &materialSchema), tableOf(mesh, "meshes", &meshSchema),
    tableOf(node, "nodes", &nodeSchema), tableOf(sampler, "samplers", &samplerSchema),
    tableOf(stage, "scenes", &sceneSchema), tableOf(skin, "skins", &skinSchema),
    tableOf(texture, "textures", &textureSchema)}};
// clang-format on

} // namespace scene::gltf
