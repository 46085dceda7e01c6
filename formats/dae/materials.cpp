#include "formats/dae/materials.h"

#include "formats/conventions/color.h"
#include "formats/dae/dae.h"
#include "formats/io/lines.h"
#include "formats/io/uri.h"
#include "formats/phong/exponent.h"

#include <glm/trigonometric.hpp>

#include <algorithm>
#include <charconv>

namespace scene::dae {
namespace {

const Vec3 luminance(0.212671, 0.715160, 0.072169);

Bytes bytesOfHex(const Document& document, Element element) {
    std::string digits = element.text().get();
    std::erase_if(digits, isSpace);
    std::vector<uint8_t> bytes(digits.size() / 2);
    for (size_t index = 0; index < bytes.size(); ++index)
        if (const char* pair = &digits[2 * index]; std::from_chars(pair, pair + 2, bytes[index], 16).ptr != pair + 2)
            throw document.error(element, "<{}> is not hexadecimal", element.name());
    return Bytes::owning(std::move(bytes));
}

/// The path in a URI, which may be a file: URL.
std::string pathOf(std::string_view uri) {
    if (toLower(uri.substr(0, 5)) == "file:") {
        uri.remove_prefix(uri.substr(5).starts_with("//") ? 7 : 5);
        if (uri.size() > 2 && uri[0] == '/' && uri[2] == ':')
            uri.remove_prefix(1);
    }
    return gltf::percentDecoded(uri);
}

Wrap wrapOf(std::string_view mode) {
    if (mode.empty() || mode == "WRAP")
        return Wrap::repeat;
    return mode == "MIRROR" ? Wrap::mirror : Wrap::clamp;
}

/// A material's effect in the common profile.
class Effect {
public:
    Effect(const Document& document, Element material, const std::map<std::string_view, int>& texCoords,
           phong::Images& images)
        : document_(document), instance_(material.child("instance_effect")),
          effect_(document.find(attributeOf(instance_, "url"), "effect")), profile_(effect_.child("profile_COMMON")),
          technique_(profile_.child("technique")), shader_(technique_.find_child([](Element child) {
              return is(child, "constant") || is(child, "lambert") || is(child, "phong") || is(child, "blinn");
          })),
          texCoords_(texCoords), images_(images) {
        for (const Element extra : effect_.children("extra"))
            if (const Element own = extra.find_child_by_attribute("technique", "profile", ownProfile))
                own_ = own;
    }

    Material convert(const std::string& name, Notes& notes) {
        if (!shader_)
            notes.add(Code::assumed, "the material '{}' is grey, since it has no effect in the common profile", name);
        to_.name = name;
        to_.doubleSided = isOn(extra("double_sided"));
        readColors();
        readOpacity();
        readSurface();
        walk(technique_, [&](Element element) {
            if (is(element, "texture") && !is(element.parent(), "transparent"))
                to_.references.push_back(mapOf(element.parent()).reference);
            return true;
        });
        Material material = phong::convert(to_, images_, notes);
        material.unlit = is(shader_, "constant");
        material.normalTexture.amount = document_.number(own_.child("normal_scale"), 1);
        material.occlusionTexture.amount = document_.number(own_.child("occlusion_strength"), 1);
        if (const Element cutoff = own_.child("alpha_cutoff")) {
            material.alphaMode = AlphaMode::mask;
            material.alphaCutoff = std::max(0.0, document_.number(cutoff, 0.5));
        } else if (own_ && shader_.child("transparent")) {
            material.alphaMode = AlphaMode::blend;
        }
        if (own_ && material.metallicRoughnessTexture) {
            material.metallic = std::clamp(to_.metallic, 0.0, 1.0);
            material.roughness = std::clamp(to_.roughness, 0.0, 1.0);
        }
        return material;
    }

private:
    Element extra(const char* kind) const {
        for (const Element owner : {shader_, technique_, profile_, effect_, instance_.parent()})
            if (const Element found = extraOf(owner, kind))
                return found;
        return {};
    }

    /// The material's own value for a parameter, or else the effect's.
    Element parameter(std::string_view sid) const {
        const std::string name(sid);
        if (const Element set = instance_.find_child_by_attribute("setparam", "ref", name.c_str()))
            return set;
        for (const Element scope : {technique_, profile_, effect_})
            if (const Element declared = scope.find_child_by_attribute("newparam", "sid", name.c_str()))
                return declared;
        return {};
    }

    /// Empty where it has a texture instead.
    std::vector<double> numbersOf(Element slot) const {
        const Element holder = slot.child("param") ? parameter(attributeOf(slot.child("param"), "ref")) : slot;
        std::vector<double> numbers = document_.numbers(holder.find_child(
            [](Element child) { return is(child, "color") || std::string_view(child.name()).starts_with("float"); }));
        std::ranges::replace_if(numbers, [](double number) { return !std::isfinite(number); }, 0);
        return numbers;
    }

    double numberOf(Element slot, double otherwise) const {
        const std::vector<double> numbers = numbersOf(slot);
        return numbers.empty() ? otherwise : numbers.front();
    }

    Vec4 colorOf(Element slot, const Vec4& otherwise) const {
        const std::vector<double> numbers = numbersOf(slot);
        if (numbers.size() < 3)
            return numbers.empty() ? otherwise : Vec4(numbers[0]);
        return {numbers[0], numbers[1], numbers[2], numbers.size() > 3 ? numbers[3] : 1};
    }

    std::string referenceTo(Element image) {
        const Element from = image.child("init_from");
        const std::string_view uri = textOf(from.child("ref") ? from.child("ref") : from);
        const Element hex = image.child("data") ? image.child("data") : from.child("hex");
        if (!hex && !uri.starts_with("data:"))
            return pathOf(uri);
        std::string key = fmt::format("\n{}", attributeOf(image, "id"));
        if (!images_.embeds(key))
            images_.embed(key, nameOf(image), hex ? bytesOfHex(document_, hex) : gltf::dataOf(uri));
        return key;
    }

    /// Maya's profile, which other programs write too.
    void readPlacement(Element texture, phong::Map& map) const {
        const auto number = [&](const char* kind, double otherwise) {
            return document_.number(extraOf(texture, kind), otherwise);
        };
        const auto wrap = [&](const char* wraps, const char* mirrors, Wrap stated) {
            if (isOn(extraOf(texture, mirrors)))
                return Wrap::mirror;
            return extraOf(texture, wraps) && !isOn(extraOf(texture, wraps)) ? Wrap::clamp : stated;
        };
        map.offset = {number("offsetU", 0), number("offsetV", 0)};
        map.scale = {number("repeatU", 1), number("repeatV", 1)};
        map.radians = glm::radians(number("rotateUV", 0));
        map.wrapS = wrap("wrapU", "mirrorU", map.wrapS);
        map.wrapT = wrap("wrapV", "mirrorV", map.wrapT);
    }

    /// A texture names a sampler, which in 1.4 names a surface, which names an image. Many files skip some of these.
    phong::Map mapOf(Element slot) {
        const Element texture = slot.child("texture");
        if (!texture)
            return {};
        std::string_view name = attributeOf(texture, "texture");
        const Element sampler = parameter(name).child("sampler2D");
        if (sampler)
            name = sampler.child("source") ? textOf(sampler.child("source"))
                                           : attributeOf(sampler.child("instance_image"), "url");
        if (const Element other = parameter(attributeOf(texture, "texture")).child("sampler_image"))
            name = attributeOf(other, "url");
        if (const Element surface = parameter(name).child("surface"))
            name = textOf(surface.child("init_from"));
        const Element image = document_.find(name, "image");
        const auto set = texCoords_.find(attributeOf(texture, "texcoord"));
        phong::Map map{.reference = image ? referenceTo(image) : std::string(name),
                       .wrapS = wrapOf(textOf(sampler.child("wrap_s"))),
                       .wrapT = wrapOf(textOf(sampler.child("wrap_t"))),
                       .texCoord = set == texCoords_.end() ? 0 : set->second,
                       .nearest = textOf(sampler.child("magfilter")) == "NEAREST"};
        readPlacement(texture, map);
        return map;
    }

    void readColors() {
        const Element emission = shader_.child("emission");
        // A constant shader shows its emission, and only that.
        const bool constant = is(shader_, "constant") && !shader_.child("diffuse");
        const Element color = constant ? emission : shader_.child("diffuse");
        to_.diffuse = colorOf(color, Vec4(constant ? 0 : 0.6));
        to_.colorMap = mapOf(color);
        if (document_.isFrom("SketchUp"))
            to_.diffuse = linearColor({to_.diffuse, 1});
        if (const Element tint = own_.child("tint")) {
            to_.diffuse = colorOf(tint, Vec4(1));
            to_.tints = true;
        }
        if (!constant) {
            to_.emissive = colorOf(own_.child("emission_tint") ? own_.child("emission_tint") : emission, Vec4(0));
            to_.emissionMap = mapOf(emission);
        }
    }

    void readOpacity() {
        const Element transparent = shader_.child("transparent");
        const std::string_view stated = attributeOf(transparent, "opaque");
        // Version 1.4.0 had only this mode, and some exporters kept to it.
        const bool old = attributeOf(document_.root(), "version") == "1.4.0" || document_.isFrom("FBX COLLADA") ||
                         document_.isFrom("SketchUp 6") || document_.isFrom("SketchUp 7.0");
        const std::string_view mode = stated.empty() && old ? "RGB_ZERO" : stated;
        const bool inverted = mode.ends_with("ZERO");
        const double amount = numberOf(shader_.child("transparency"), 1);
        const auto opacity = [&](const Vec4& color) {
            const double value = amount * (mode.starts_with("RGB") ? glm::dot(Vec3(color), luminance) : color.a);
            return std::clamp(inverted ? 1 - value : value, 0.0, 1.0);
        };
        to_.opacityMap = mapOf(transparent);
        const auto grey = [&](Pixel pixel) {
            return Pixel(glm::u8vec3(static_cast<uint8_t>(std::lround(255 * opacity(Vec4(pixel) / 255.0)))), 255);
        };
        // Exporters name the colour's own picture to mean its alpha, whatever the mode.
        const bool plain =
            (!inverted && !mode.starts_with("RGB")) || to_.opacityMap.reference == to_.colorMap.reference;
        if (const std::string opacities =
                plain ? "" : images_.changed(to_.opacityMap.reference, fmt::format("{} {}", mode, amount), grey);
            !opacities.empty())
            to_.opacityMap.reference = opacities;
        else if (to_.opacityMap)
            to_.opacity = inverted ? 1 : amount;
        else if (transparent || shader_.child("transparency"))
            to_.opacity = opacity(colorOf(transparent, Vec4(1)));
        // Without a mode, the numbers for invisible come from exporters that mean the opposite.
        if (stated.empty() && to_.opacity < 1e-5)
            to_.opacity = 1;
        if (to_.opacity > 1 - 1e-5)
            to_.opacity = 1;
    }

    void readSurface() {
        const bool shines = is(shader_, "phong") || is(shader_, "blinn");
        to_.roughness = document_.number(own_.child("roughness"),
                                         roughnessFromExponent(shines ? numberOf(shader_.child("shininess"), 10) : 0));
        // Blender writes its metal as the reflectivity.
        const bool blender = document_.isFrom("Blender") && !shader_.child("reflective");
        to_.metallic =
            document_.number(own_.child("metallic"), blender ? numberOf(shader_.child("reflectivity"), 0) : 0);
        to_.specularMap = mapOf(shader_.child("specular"));
        to_.roughnessMap = to_.metalMap = mapOf(own_.child("metallic_roughness"));
        to_.occlusionMap = mapOf(own_.child("occlusion"));
        const Element bump = extra("bump");
        (attributeOf(bump, "bumptype") == "NORMALMAP" ? to_.normalMap : to_.bumpMap) = mapOf(bump);
    }

    const Document& document_;
    Element instance_, effect_, profile_, technique_, shader_, own_;
    const std::map<std::string_view, int>& texCoords_;
    phong::Images& images_;
    phong::Description to_;
};

} // namespace

Materials::Materials(const Document& document, Scene& scene, const Locator& locator, Notes& notes)
    : document_(document), scene_(scene), notes_(notes), images_(scene, locator, notes) {
    const std::vector<Element> all = document.all("library_materials", "material");
    if (all.size() == 1 && !document.root().find_node([](Element element) { return is(element, "instance_material"); }))
        sole_ = all.front();
}

Element Materials::materialFor(Element binding, std::string_view symbol) {
    const Element material = document_.find(binding ? attributeOf(binding, "target") : symbol, "material");
    return material ? material : sole_;
}

Material Materials::convert(Element material, const TexCoords& texCoords) {
    if (!material)
        return {.name = "default", .metallic = 0};
    return Effect(document_, material, texCoords, images_).convert(nameOf(material), notes_);
}

std::vector<MaterialId> Materials::of(Element instance, Element geometry, std::span<const Part> parts) {
    std::map<std::string_view, Element> bindings;
    for (const Element binding :
         instance.child("bind_material").child("technique_common").children("instance_material"))
        bindings.emplace(attributeOf(binding, "symbol"), binding);
    const bool doubleSided = isOn(extraOf(geometry, "double_sided"));
    std::vector<MaterialId> materials;
    for (const Part& part : parts) {
        const Element binding =
            part.material.empty() && bindings.size() == 1 ? bindings.begin()->second : bindings[part.material];
        TexCoords texCoords;
        for (const Element input : binding.children("bind_vertex_input"))
            if (const auto set = std::ranges::find(part.sets, input.attribute("input_set").as_uint());
                set != part.sets.end() && set != part.sets.begin())
                texCoords[attributeOf(input, "semantic")] = static_cast<int>(set - part.sets.begin());
        const Element element = materialFor(binding, part.material);
        MaterialId& id = converted_[{element, texCoords, doubleSided}];
        if (!id) {
            if (binding && !element)
                notes_.add(Code::assumed, "the material '{}' is white, since it is not in this file",
                           attributeOf(binding, "target"));
            Material material = convert(element, texCoords);
            material.doubleSided = material.doubleSided || doubleSided;
            id = scene_.materials.add(std::move(material));
        }
        materials.push_back(id);
    }
    return materials;
}

} // namespace scene::dae
