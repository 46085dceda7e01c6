#include "formats/gltf/validate/shapes.h"

#include <algorithm>
#include <numbers>

namespace scene::gltf::rules {
namespace {

using Name = std::string_view;
using enum Property::Form;

Property flag(Name name) {
    return {name, Property::boolean};
}
Property integer(Name name) {
    return Property{name, Property::integer}.from(0);
}
Property number(Name name) {
    return {name, Property::number};
}
Property amount(Name name) {
    return number(name).from(0);
}
Property share(Name name) {
    return amount(name).to(1);
}
Property text(Name name) {
    return {name, Property::text};
}
Property index(Name name, Kind target = Kind::root) {
    return {.name = name, .type = Property::index, .target = target};
}
Property object(Name name, Name shape) {
    return {.name = name, .type = Property::object, .shapeName = shape};
}
Property objects(Name name, Kind kind) {
    return {.name = name, .type = Property::object, .form = table, .target = kind};
}
Property texture(Name name) {
    return object(name, "textureInfo");
}

// clang-format off
void addStorageShapes(std::vector<Shape>& shapes) {
    const Property name = text("name");
    const Property offset = integer("byteOffset");
    const Property length = integer("byteLength").from(1).required();
    const Property count = integer("count").from(1).required();
    const Property view = index("bufferView", Kind::view);
    const Property buffer = index("buffer", Kind::buffer).required();
    shapes.push_back({"buffers", {name, text("uri"), length}});
    shapes.push_back({"bufferViews", {name, buffer, offset, length, integer("byteStride").from(4).to(252),
                                      integer("target").among("34962 34963")}});
    shapes.push_back({"accessors", {name, view, offset.beside("bufferView"), count, flag("normalized"),
                                    integer("componentType").among("5120 5121 5122 5123 5125 5126").required(),
                                    text("type").among("SCALAR VEC2 VEC3 VEC4 MAT2 MAT3 MAT4").required(),
                                    number("min").as(list), number("max").as(list), object("sparse", "sparse")}});
    shapes.push_back({"sparse", {count, object("indices", "sparseIndices").required(),
                                 object("values", "sparseValues").required()}});
    shapes.push_back({"sparseIndices", {view.required(), offset,
                                        integer("componentType").among("5121 5123 5125").required()}});
    shapes.push_back({"sparseValues", {view.required(), offset}});
    shapes.push_back({"images", {name, text("uri"), text("mimeType"), view.beside("mimeType")}});
    for (const Name meshopt : {"EXT_meshopt_compression", "KHR_meshopt_compression"}) {
        shapes.push_back({meshopt, {flag("fallback")}, "buffers"});
        shapes.push_back({meshopt, {buffer, offset, length, count, integer("byteStride").from(1).required(),
                                    text("mode").among("ATTRIBUTES TRIANGLES INDICES").required(),
                                    text("filter").among("NONE OCTAHEDRAL QUATERNION EXPONENTIAL COLOR")},
                          "bufferViews"});
    }
}

void addSceneShapes(std::vector<Shape>& shapes) {
    const Property name = text("name");
    const Property attributes = index("attributes", Kind::accessor).as(dictionary).required();
    shapes.push_back({"root", {
        object("asset", "asset").required(), index("scene", Kind::stage), text("extensionsUsed").as(list),
        text("extensionsRequired").as(list).beside("extensionsUsed"), objects("accessors", Kind::accessor),
        objects("animations", Kind::animation), objects("buffers", Kind::buffer), objects("bufferViews", Kind::view),
        objects("cameras", Kind::camera), objects("images", Kind::image), objects("materials", Kind::material),
        objects("meshes", Kind::mesh), objects("nodes", Kind::node), objects("samplers", Kind::sampler),
        objects("scenes", Kind::stage), objects("skins", Kind::skin), objects("textures", Kind::texture)}});
    shapes.push_back({"asset", {text("copyright"), text("generator"), text("version").required(), text("minVersion")}});
    shapes.push_back({"scenes", {name, index("nodes", Kind::node).as(list)}});
    shapes.push_back({"nodes", {name, index("mesh", Kind::mesh), number("translation").times(3),
                                number("rotation").from(-1).to(1).times(4), number("scale").times(3),
                                index("children", Kind::node).as(list), number("matrix").times(16),
                                index("camera", Kind::camera), index("skin", Kind::skin).beside("mesh"),
                                number("weights").as(list).beside("mesh")}});
    shapes.push_back({"meshes", {name, object("primitives", "primitive").as(list).required(),
                                 number("weights").as(list)}});
    shapes.push_back({"primitive", {attributes, index("indices", Kind::accessor), index("material", Kind::material),
                                    integer("mode").to(6), index("targets", Kind::accessor).as(listOfDictionaries)}});
    shapes.push_back({"skins", {name, index("inverseBindMatrices", Kind::accessor), index("skeleton", Kind::node),
                                index("joints", Kind::node).as(list).required()}});
    shapes.push_back({"animations", {name, object("channels", "channel").as(list).required(),
                                     object("samplers", "curve").as(list).required()}});
    shapes.push_back({"channel", {index("sampler").required(), object("target", "target").required()}});
    shapes.push_back({"target", {index("node", Kind::node), text("path").required()}});
    shapes.push_back({"curve", {index("input", Kind::accessor).required(), index("output", Kind::accessor).required(),
                                text("interpolation").among("LINEAR STEP CUBICSPLINE")}});
    shapes.push_back({"cameras", {name, text("type").among("perspective orthographic").required(),
                                  object("perspective", "perspective"), object("orthographic", "orthographic")}});
    shapes.push_back({"perspective", {number("aspectRatio").above(0), number("yfov").above(0).required(),
                                      number("zfar").above(0), number("znear").above(0).required()}});
    shapes.push_back({"orthographic", {number("xmag").required(), number("ymag").required(),
                                       number("zfar").above(0).required(), amount("znear").required()}});

    shapes.push_back({"KHR_animation_pointer", {text("pointer").required()}, "target"});
    shapes.push_back({"KHR_draco_mesh_compression", {index("bufferView", Kind::view).required(),
                                                     index("attributes").as(dictionary).required()}, "primitive"});
    shapes.push_back({"EXT_mesh_gpu_instancing", {attributes}, "nodes"});
    shapes.push_back({"KHR_mesh_quantization", {}, "nothing"});
    shapes.push_back({"KHR_node_visibility", {flag("visible")}, "nodes"});
    shapes.push_back({"KHR_node_hoverability", {flag("hoverable")}, "nodes"});
    shapes.push_back({"KHR_node_selectability", {flag("selectable")}, "nodes"});
    shapes.push_back({"KHR_lights_punctual", {objects("lights", Kind::light).required()}, "root"});
    shapes.push_back({"KHR_lights_punctual", {index("light", Kind::light).required()}, "nodes"});
    shapes.push_back({"lights", {name, text("type").among("directional point spot").required(), share("color").times(3),
                                 amount("intensity"), number("range").above(0), object("spot", "spot")}});
    shapes.push_back({"spot", {amount("innerConeAngle").to(std::numbers::pi / 2),
                               number("outerConeAngle").above(0).to(std::numbers::pi / 2)}});
    shapes.push_back({"KHR_xmp_json_ld", {objects("packets", Kind::packet).required()}, "root"});
    shapes.push_back({"KHR_xmp_json_ld", {index("packet", Kind::packet).required()},
                      "asset scenes nodes meshes materials images animations"});
}

void addMaterialShapes(std::vector<Shape>& shapes) {
    const Property name = text("name");
    const Property image = index("source", Kind::image);
    const Property used = index("index", Kind::texture).required();
    const Name wraps = "33071 33648 10497";
    shapes.push_back({"samplers", {name, integer("magFilter").among("9728 9729"),
                                   integer("minFilter").among("9728 9729 9984 9985 9986 9987"),
                                   integer("wrapS").among(wraps), integer("wrapT").among(wraps)}});
    shapes.push_back({"textures", {name, index("sampler", Kind::sampler), image}});
    shapes.push_back({"textureInfo", {used, integer("texCoord")}});
    shapes.push_back({"normalInfo", {used, integer("texCoord"), number("scale")}});
    shapes.push_back({"occlusionInfo", {used, integer("texCoord"), share("strength")}});
    shapes.push_back({"materials", {name, object("pbrMetallicRoughness", "pbr"), object("normalTexture", "normalInfo"),
                                    object("occlusionTexture", "occlusionInfo"), texture("emissiveTexture"),
                                    share("emissiveFactor").times(3), text("alphaMode").among("OPAQUE MASK BLEND"),
                                    amount("alphaCutoff"), flag("doubleSided")}});
    shapes.push_back({"pbr", {share("baseColorFactor").times(4), texture("baseColorTexture"), share("metallicFactor"),
                              share("roughnessFactor"), texture("metallicRoughnessTexture")}});

    shapes.push_back({"EXT_texture_webp", {image}, "textures"});
    shapes.push_back({"KHR_texture_basisu", {image}, "textures"});
    shapes.push_back({"KHR_texture_transform", {number("offset").times(2), number("rotation"), number("scale").times(2),
                                                integer("texCoord")}, "textureInfo normalInfo occlusionInfo"});
    shapes.push_back({"KHR_materials_variants", {objects("variants", Kind::variant).required()}, "root"});
    shapes.push_back({"KHR_materials_variants", {object("mappings", "mapping").as(list).required()}, "primitive"});
    shapes.push_back({"variants", {name.required()}});
    shapes.push_back({"mapping", {name, index("material", Kind::material).required(),
                                  index("variants", Kind::variant).as(list).required()}});
}

void addShadingShapes(std::vector<Shape>& shapes) {
    const auto add = [&](Name extension, std::initializer_list<Property> properties) {
        shapes.push_back({extension, properties, "materials"});
    };
    add("KHR_materials_anisotropy", {share("anisotropyStrength"), number("anisotropyRotation"),
                                     texture("anisotropyTexture")});
    add("KHR_materials_clearcoat", {share("clearcoatFactor"), texture("clearcoatTexture"),
                                    share("clearcoatRoughnessFactor"), texture("clearcoatRoughnessTexture"),
                                    object("clearcoatNormalTexture", "normalInfo")});
    add("KHR_materials_diffuse_transmission", {share("diffuseTransmissionFactor"),
                                               texture("diffuseTransmissionTexture"),
                                               share("diffuseTransmissionColorFactor").times(3),
                                               texture("diffuseTransmissionColorTexture")});
    add("KHR_materials_dispersion", {amount("dispersion")});
    add("KHR_materials_emissive_strength", {amount("emissiveStrength")});
    add("KHR_materials_ior", {number("ior")});
    add("KHR_materials_iridescence", {share("iridescenceFactor"), texture("iridescenceTexture"),
                                      number("iridescenceIor").from(1), amount("iridescenceThicknessMinimum"),
                                      amount("iridescenceThicknessMaximum"), texture("iridescenceThicknessTexture")});
    add("KHR_materials_pbrSpecularGlossiness", {share("diffuseFactor").times(4), texture("diffuseTexture"),
                                                share("specularFactor").times(3), share("glossinessFactor"),
                                                texture("specularGlossinessTexture")});
    add("KHR_materials_sheen", {share("sheenColorFactor").times(3), texture("sheenColorTexture"),
                                share("sheenRoughnessFactor"), texture("sheenRoughnessTexture")});
    add("KHR_materials_specular", {share("specularFactor"), texture("specularTexture"),
                                   amount("specularColorFactor").times(3), texture("specularColorTexture")});
    add("KHR_materials_transmission", {share("transmissionFactor"), texture("transmissionTexture")});
    add("KHR_materials_unlit", {});
    add("KHR_materials_volume", {amount("thicknessFactor"), texture("thicknessTexture"),
                                 number("attenuationDistance").above(0), share("attenuationColor").times(3)});
}
// clang-format on

struct Schema {
    std::vector<Shape> shapes;

    Schema() {
        for (const auto add : {addStorageShapes, addSceneShapes, addMaterialShapes, addShadingShapes})
            add(shapes);
        for (Shape& shape : shapes)
            for (Property& property : shape.properties)
                property.shape = named(property.shapeName);
    }

    const Shape* named(Name name) const {
        const auto found = std::ranges::find(shapes, name, &Shape::name);
        return found == shapes.end() ? nullptr : &*found;
    }
};

const Schema& schema() {
    static const Schema built;
    return built;
}

} // namespace

const Shape* shapeOf(Kind kind) {
    if (kind == Kind::root)
        return schema().named("root");
    const std::vector<Name> path = pathOf(kind);
    return path.size() == 1 || isCheckedExtension(path[1]) ? schema().named(path.back()) : nullptr;
}

const Shape* extensionShape(std::string_view extension, const Shape& owner) {
    for (const Shape& shape : schema().shapes)
        if (shape.name == extension && isAmong(owner.name, shape.extends))
            return &shape;
    return nullptr;
}

bool isCheckedExtension(std::string_view extension) {
    const Shape* shape = schema().named(extension);
    return shape != nullptr && !shape->extends.empty();
}

bool isAmong(std::string_view word, std::string_view words) {
    while (!words.empty()) {
        const std::string_view first = words.substr(0, words.find(' '));
        if (first == word)
            return true;
        words.remove_prefix(std::min(words.size(), first.size() + 1));
    }
    return false;
}

} // namespace scene::gltf::rules
