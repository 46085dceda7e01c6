#include "formats/obj/meaning.h"

#include "formats/phong/exponent.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace scene::obj {
namespace {

class Interpreter {
public:
    explicit Interpreter(const Statements& from) : from_(from) {}

    phong::Description description(const std::string& name) const {
        phong::Description into{.name = name,
                                .diffuse = color("kd").value_or(Vec3(from_.isBlenders ? 0.8 : 0.6)),
                                .opacity = opacity(),
                                .roughness = roughness(),
                                .metallic = number("pm").value_or(isBlendersMetal() ? number("ka").value_or(1) : 0),
                                .emissive = color("ke").value_or(Vec3(0)),
                                .colorMap = map({"map_kd"}),
                                .opacityMap = map({"map_d"}),
                                .roughnessMap = roughnessMap(),
                                .metalMap = from_.isBlenders ? map({"map_pm", "map_refl", "refl"}) : map({"map_pm"}),
                                .normalMap = map({"norm", "map_kn"}),
                                .bumpMap = map({"map_bump", "bump"}),
                                .emissionMap = map({"map_ke", "map_emissive"}),
                                .specularMap = map({"map_ks"}),
                                .references = from_.references};
        // A grey beside a texture is only an exporter's default, and in Blender a texture replaces any value.
        into.tints = !from_.isBlenders && into.diffuse != Vec3(into.diffuse.r);
        if (from_.isBlenders && into.opacityMap)
            into.opacity = 1;
        if (from_.isBlenders && into.emissionMap)
            into.emissive = Vec3(1);
        if (into.colorMap && into.colorMap.gain != 1 && into.colorMap.base == 0) {
            into.diffuse = (into.tints ? into.diffuse : Vec3(1)) * into.colorMap.gain;
            into.tints = true;
        }
        return into;
    }

    /// What glTF keeps in extensions.
    Material layers() const {
        Material into;
        // Many exporters write 1 for "none", which would take all reflection away.
        if (const double ior = number("ni").value_or(0); ior > 1)
            into.ior = ior;
        if (const double coat = share("pc"); coat > 0) {
            into.clearcoat = coat;
            into.clearcoatRoughness = share("pcr");
        }
        if (const double sheen = share("ps"); sheen > 0) {
            into.sheenColor = Vec3(sheen);
            into.sheenRoughness = 0.5;
        }
        if (const double anisotropy = share("aniso"); anisotropy > 0) {
            into.anisotropy = anisotropy;
            into.anisotropyRotation = 2 * std::numbers::pi * share("anisor");
        }
        // Elsewhere Tf is a filter that opaque materials state too.
        if (from_.isBlenders || (number("pr") && isLitAs({4, 6, 7})))
            into.transmission = share("tf");
        if (from_.isBlenders) {
            // Blender's 0.5 is glTF's 1.
            const double specular = 2 * (map({"map_ks"}) ? 1 : std::clamp(number("ks").value_or(0.5), 0.0, 1.0));
            into.specular = std::min(specular, 1.0);
            into.specularColor = Vec3(std::max(specular, 1.0));
        }
        return into;
    }

private:
    std::optional<Vec3> color(const std::string& keyword) const {
        const auto found = from_.values.find(keyword);
        return found == from_.values.end() ? std::nullopt : std::optional(found->second);
    }

    /// A colour's mean.
    std::optional<double> number(const std::string& keyword) const {
        const std::optional<Vec3> value = color(keyword);
        if (!value)
            return {};
        const bool isColor = keyword.starts_with('k') || keyword == "tf";
        return isColor && *value != Vec3(value->r) ? value->r / 3 + value->g / 3 + value->b / 3 : value->r;
    }

    double share(const std::string& keyword) const { return std::clamp(number(keyword).value_or(0), 0.0, 1.0); }

    /// The first that is there.
    phong::Map map(std::initializer_list<std::string> keywords) const {
        for (const std::string& keyword : keywords)
            if (const auto found = from_.maps.find(keyword); found != from_.maps.end())
                return found->second;
        return {};
    }

    bool isLitAs(std::initializer_list<double> models) const {
        return std::ranges::count(models, number("illum").value_or(2)) > 0;
    }

    /// Blender marks a metal by a model with reflections, and writes how metallic it is as the ambient colour.
    bool isBlendersMetal() const { return from_.isBlenders && isLitAs({3, 4, 5, 6, 7}); }

    /// Tr is transparency, but MeshLab writes 1 for opaque, and nobody means "invisible" by it.
    double opacity() const {
        const double transparency = number("tr").value_or(1);
        const double stated = number("d").value_or(1);
        return stated == 1 && transparency < 1 ? 1 - transparency : stated;
    }

    double roughness() const {
        const std::optional<double> exponent = number("ns");
        if (from_.isBlenders)
            return number("pr").value_or(
                1 - std::sqrt(std::clamp(exponent ? *exponent / from_.smoothest : 0.25, 0.0, 1.0)));
        return number("pr").value_or(roughnessFromExponent(exponent.value_or(0)));
    }

    /// Outside Blender, map_Ns multiplies the exponent.
    phong::Map roughnessMap() const {
        const double exponent = number("ns").value_or(0);
        if (from_.isBlenders || map({"map_pr"}) || exponent <= 0)
            return from_.isBlenders ? map({"map_pr", "map_ns"}) : map({"map_pr"});
        phong::Map exponents = map({"map_ns"});
        if (exponents) {
            exponents.base *= exponent;
            exponents.gain *= exponent;
            exponents.isExponent = true;
        }
        return exponents;
    }

    const Statements& from_;
};

} // namespace

Material materialOf(const std::string& name, const Statements& statements, phong::Images& images, Notes& notes) {
    const Interpreter interpreter(statements);
    return phong::convert(interpreter.description(name), images, notes, interpreter.layers());
}

} // namespace scene::obj
