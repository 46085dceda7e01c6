#include "formats/fbx/materials.h"

#include "formats/fbx/shader.h"

#include <algorithm>

namespace scene::fbx {
namespace {

using phong::Description;
using phong::Map;

constexpr double defaultGrey = 0.8;

double mean(const Vec3& color) {
    return (color.r + color.g + color.b) / 3;
}

template <class T>
T unit(const T& value) {
    return glm::min(glm::max(T(0), value), T(1));
}

/// Programs agree only on Opacity, which FBX itself does not define.
double opacityOf(const Object& material) {
    if (material.states("Opacity"))
        return material.number("Opacity");
    const double factor = material.number("TransparencyFactor", 1);
    return 1 - (factor < 1 ? factor : mean(material.vector("TransparentColor")));
}

class Converter {
public:
    Converter(const Object& material, std::span<const std::string_view> texCoordNames, Dialect dialect,
              Textures& textures, Notes& notes)
        : from_(material), shader_(material, textures, texCoordNames), dialect_(dialect), textures_(textures),
          notes_(notes), description_{.name = material.name(), .references = shader_.references} {}

    Material run() { return shader_.has("basecolor") ? physical() : phong(); }

private:
    Material phong() {
        Description& to = description_;
        to.diffuse = from_.vector("DiffuseColor", Vec3(defaultGrey)) * from_.number("DiffuseFactor", 1);
        to.colorMap = shader_.map({"diffusecolor", "diffuse"});
        to.opacityMap = shader_.map({"transparentcolor", "transparencyfactor", "transparentfactor", "opacity"});
        to.opacity = to.opacityMap ? 1 : opacityOf(from_);
        // Where the file's maker does not say otherwise, a picture's alpha counts, as it does in Blender.
        if (dialect_ == Dialect::unknown && !to.opacityMap && to.colorMap &&
            !lowerExtension(to.colorMap.reference).ends_with("jpg"))
            if (const auto picture = textures_.images().pixels(to.colorMap.reference); picture && !picture->opaque())
                to.opacityMap = to.colorMap;
        const bool matte = toLower(from_.record["ShadingModel"].value().text()) == "lambert";
        const double exponent = from_.number(from_.states("Shininess") ? "Shininess" : "ShininessExponent", 20);
        to.roughness = matte ? 1 : 1 - std::sqrt(std::max(0.0, exponent)) / 10;
        to.normalMap = shader_.map({"normal"});
        to.bumpMap = shader_.map({"bump"});
        to.specularMap = shader_.map({"specularcolor", "specularfactor"});
        setEmission(from_.vector("EmissiveColor"), shader_.map({"emissivecolor"}), from_.number("EmissiveFactor", 1),
                    shader_.map({"emissivefactor"}));
        if (dialect_ == Dialect::blender)
            return principled();
        return convert();
    }

    /// Blender writes its own material into Phong's slots.
    Material principled() {
        description_.metallic = from_.number("ReflectionFactor");
        description_.metalMap = shader_.map({"reflectionfactor", "reflectioncolor"});
        description_.roughnessMap = shader_.map({"shininessexponent", "shininess"});
        description_.doubleSided = shader_.number({"doublesided"}, 0) != 0;
        description_.occlusionMap = shader_.map({"occlusion"});
        Material material = convert();
        material.occlusionTexture.amount = unit(shader_.number({"occlusion"}, 1));
        material.normalTexture.amount = material.normalTexture ? from_.number("BumpFactor", 1) : 1;
        // A quarter stands for the 4 % that most surfaces reflect.
        const double specular = material.specularColorTexture ? 1 : 4 * from_.number("SpecularFactor", 0.25);
        material.specular = unit(specular);
        material.specularColor = Vec3(std::max(1.0, specular));
        material.unlit = shader_.number({"unlit"}, 0) != 0;
        if (shader_.number({"blend"}, 0) != 0)
            material.alphaMode = AlphaMode::blend;
        if (shader_.has("alphacutoff"))
            setCutoff(material, shader_.number({"alphacutoff"}, 0.5));
        return material;
    }

    /// 3ds Max's Physical, PBR and glTF materials, Stingray PBS, Standard Surface and OpenPBR.
    Material physical() {
        readBase();
        readSurface();
        readEmission();
        Material layers;
        readSpecular(layers);
        readCoatAndSheen(layers);
        readTransmission(layers);
        Material material = convert(std::move(layers));
        if (material.normalTexture)
            material.normalTexture.amount = shader_.number({"normal", "bumpmapamt"}, 1);
        if (material.occlusionTexture)
            material.occlusionTexture.amount = unit(shader_.number({"ambientocclusion"}, 1));
        material.unlit = shader_.number({"unlit"}, 0) != 0;
        // 3ds Max counts glTF's modes from 1.
        const double mode = shader_.number({"alphamode"}, 0);
        if (mode == 2 || shader_.has("maskthreshold"))
            setCutoff(material, shader_.number({"alphacutoff", "maskthreshold"}, 0.5));
        else if (mode != 0)
            material.alphaMode = mode == 1 ? AlphaMode::opaque : AlphaMode::blend;
        return material;
    }

    void readBase() {
        Description& to = description_;
        to.colorMap = shader_.map({"basecolor", "color"});
        to.tints = true;
        to.diffuse = (to.colorMap ? Vec3(1) : shader_.color({"basecolor"}, 1)) *
                     shader_.number({"baseweight", "base", "basecolorweight"}, 1);
        to.opacityMap = shader_.map({"opacity", "geometryopacity", "cutout", "alpha"});
        // Stingray takes its opacity from the colour map.
        if (!to.opacityMap && shader_.number({"useopacitymap"}, 0) != 0)
            to.opacityMap = to.colorMap;
        if (!to.opacityMap)
            to.opacity = shader_.has("alphamode") ? shader_.number({"basecolor"}, 1, 3)
                                                  : mean(shader_.color({"opacity", "geometryopacity"}, 1));
        to.doubleSided = shader_.number({"doublesided"}, 0) != 0;
    }

    void readSurface() {
        Description& to = description_;
        const Shader::Names metal{"metalness", "basemetalness", "metallic", "reflmetalness"};
        to.metallic = shader_.number(metal, 0);
        to.metalMap = shader_.map(metal);
        const Shader::Names rough{"specularroughness", "reflroughness", "roughness", "glossiness"};
        const bool gloss = shader_.number({"roughnessinv", "useglossiness"}, 0) == 1;
        to.roughness = gloss ? 1 - shader_.number(rough, 0) : shader_.number(rough, 1);
        to.roughnessMap = invertedIf(gloss, shader_.map(rough));
        to.occlusionMap = shader_.map({"ao", "ambientocclusion"});
        to.bumpMap = shader_.map({"bump", "normalcamera"});
        to.normalMap = shader_.map({"normal", "norm", "geometrynormal"});
        const Pixel flip(shader_.number({"normalflipred"}, 0) != 0 ? 255 : 0,
                         shader_.number({"normalflipgreen"}, 0) != 0 ? 255 : 0, 0, 0);
        if (flip != Pixel(0))
            to.normalMap = changed(to.normalMap, fmt::format("flip {} {}", flip.r, flip.g),
                                   [&](Pixel pixel) { return pixel ^ flip; });
    }

    void readEmission() {
        // A luminance counts from its default, at which the colour shows as it is.
        const double luminance =
            shader_.number({"emitluminance"}, 1500) / 1500 * shader_.number({"emissionluminance"}, 1000) / 1000;
        const Shader::Names color{"emissioncolor", "emitcolor", "emissive"};
        const Shader::Names weight{"emissionweight", "emission", "emissiveintensity"};
        const Map weights = shader_.map(weight);
        // The glTF material has no weight, and that name for its colours.
        const bool weightless = shader_.has("alphamode");
        setEmission(shader_.color(color, 0), weightless ? weights : shader_.map(color),
                    luminance * (weights ? 1 : shader_.number(weight, 1)), weightless ? Map() : weights);
    }

    void readSpecular(Material& to) {
        if (shader_.has("glossiness")) {
            // At such an index a surface reflects all, so the specular colour is what it reflects head on.
            to.ior = 1000;
            to.specularColorTexture = use(shader_.map({"specular"}));
            to.specularColor = to.specularColorTexture ? Vec3(1) : unit(shader_.color({"specular"}, 0));
            return;
        }
        if (enabled("indexofrefraction"))
            to.ior = std::max(1.0, shader_.number({"specularior", "transior", "indexofrefraction"}, to.ior));
        if (!enabled("specular"))
            return;
        readAmount({"specularweight", "specular", "reflectivity"}, to.specular, to.specularTexture, true);
        readColor({"specularcolor", "reflcolor"}, to.specularColor, to.specularColorTexture);
    }

    void readCoatAndSheen(Material& to) {
        if (enabled("clearcoat"))
            readAmount({"coatweight", "coat", "coating", "clearcoat"}, to.clearcoat, to.clearcoatTexture);
        if (to.clearcoat > 0) {
            const Shader::Names rough{"coatroughness", "coatrough", "clearcoatroughness"};
            const bool gloss = shader_.number({"coatroughnessinv"}, 0) != 0;
            const double stated = unit(shader_.number(rough, 0));
            to.clearcoatRoughnessTexture = use(invertedIf(gloss, shader_.map(rough)));
            to.clearcoatRoughness = to.clearcoatRoughnessTexture ? 1 : gloss ? 1 - stated : stated;
            to.clearcoatNormalTexture = use(shader_.map({"clearcoatnormal", "coatnormal", "geometrycoatnormal"}));
        }
        const double sheen = unit(shader_.number({"sheen", "fuzzweight", "enablesheen"}, 0));
        if (sheen > 0) {
            readColor({"sheencolor", "fuzzcolor"}, to.sheenColor, to.sheenColorTexture);
            to.sheenColor *= sheen;
            readAmount({"sheenroughness", "fuzzroughness"}, to.sheenRoughness, to.sheenRoughnessTexture, true);
        }
    }

    void readTransmission(Material& to) {
        if (enabled("transmission"))
            readAmount({"transmissionweight", "transmission", "transparency"}, to.transmission, to.transmissionTexture);
        // In glTF the base colour also tints what shines through.
        if (!description_.colorMap && !to.transmissionTexture && !shader_.has("alphamode"))
            description_.diffuse = glm::mix(description_.diffuse, shader_.color({"transmissioncolor", "transcolor"}, 1),
                                            to.transmission * (1 - unit(description_.metallic)));
        if (shader_.number({"enablevolume"}, 0) == 0)
            return;
        to.thickness = std::max(0.0, shader_.number({"volumethickness"}, 0));
        to.thicknessTexture = use(shader_.map({"volumethickness"}));
        to.attenuationColor = unit(shader_.color({"volumecolor"}, 1));
        if (const double distance = shader_.number({"volumedistance"}, 0); distance > 0)
            to.attenuationDistance = distance;
    }

    bool enabled(const std::string& feature) const { return shader_.number({"enable" + feature}, 1) != 0; }

    /// A map replaces the number. glTF keeps some in a picture's alpha.
    void readAmount(Shader::Names names, double& amount, TextureUse& texture, bool inAlpha = false) {
        const auto toAlpha = [](Pixel pixel) { return Pixel(255, 255, 255, pixel.r); };
        texture = use(inAlpha ? changed(shader_.map(names), "alpha", toAlpha) : shader_.map(names));
        amount = texture ? 1 : unit(shader_.number(names, amount));
    }

    void readColor(Shader::Names names, Vec3& color, TextureUse& texture) {
        texture = use(shader_.map(names));
        color = texture ? Vec3(1) : unit(shader_.color(names, 1));
    }

    void setEmission(const Vec3& color, const Map& colors, double weight, const Map& weights) {
        description_.emissive = (colors ? Vec3(1) : color) * (weights && !colors && weight == 0 ? 1 : weight);
        if (description_.emissive != Vec3(0))
            description_.emissionMap = colors ? colors : weights;
        else
            std::erase(description_.references, colors.reference);
    }

    static void setCutoff(Material& material, double cutoff) {
        material.alphaMode = AlphaMode::mask;
        material.alphaCutoff = unit(cutoff);
    }

    Map invertedIf(bool inverted, const Map& map) {
        return inverted ? changed(map, "invert", [](Pixel pixel) { return pixel ^ Pixel(255, 255, 255, 0); }) : map;
    }

    Map changed(const Map& map, std::string_view purpose, const std::function<Pixel(Pixel)>& change) {
        Map result = map;
        result.reference = textures_.images().changed(map.reference, purpose, change);
        if (result)
            std::erase(description_.references, map.reference);
        return result;
    }

    TextureUse use(const Map& map) {
        std::erase(description_.references, map.reference);
        return phong::textureUse(map, textures_.images().image(map.reference), textures_.images());
    }

    Material convert(Material layers = {}) {
        return phong::convert(description_, textures_.images(), notes_, std::move(layers));
    }

    const Object& from_;
    Shader shader_;
    Dialect dialect_;
    Textures& textures_;
    Notes& notes_;
    Description description_;
};

} // namespace

MaterialId Materials::of(const Object& material, std::span<const std::string_view> texCoordNames) {
    std::vector<int> sets;
    for (const Object::Link& link : material.links)
        for (const Object* file : Textures::filesOf(*link.object))
            sets.push_back(Textures::texCoordOf(*file, texCoordNames));
    MaterialId& id = converted_[{&material, sets}];
    if (!id)
        id = scene_.materials.add(Converter(material, texCoordNames, dialect_, textures_, notes_).run());
    return id;
}

MaterialId Materials::plain(bool colored) {
    MaterialId& id = plain_[colored];
    if (!id)
        id = scene_.materials.add(
            {.name = "DefaultMaterial", .baseColor = {Vec3(colored ? 1 : defaultGrey), 1}, .metallic = 0});
    return id;
}

} // namespace scene::fbx
