#include "formats/dae/optics.h"

#include "formats/conventions/optics.h"

#include <glm/trigonometric.hpp>

#include <cmath>

namespace scene::dae {
namespace {

/// The full angles of a spot's inner and outer cone, in degrees. Each program has its own way to state a soft edge.
Vec2 conesOf(const Document& document, Element light, Element spot) {
    const double angle = document.number(spot.child("falloff_angle"), 180);
    const auto extra = [&](const char* kind, double otherwise) {
        return document.number(extraOf(light, kind), otherwise);
    };
    if (const double outer = extra("outer_cone", extra("falloff", 0)); outer > 0)
        return {extra("hotspot_beam", angle), outer};
    if (const double penumbra = extra("penumbra_angle", 0); penumbra != 0)
        return {angle + 2 * std::min(penumbra, 0.0), angle + 2 * std::max(penumbra, 0.0)};
    return {angle * (1 - extra("spotblend", document.number(spot.child("falloff_exponent"), 0) > 0 ? 1 : 0)), angle};
}

} // namespace

Camera readCamera(const Document& document, Element element) {
    const Element optics = element.child("optics").child("technique_common").first_child();
    const auto number = [&](const char* kind) { return document.number(optics.child(kind), 0); };
    const bool perspective = !is(optics, "orthographic");
    const auto extent = [&](const char* angle, const char* size) {
        return perspective ? std::tan(glm::radians(number(angle)) / 2) : number(size);
    };
    // Any two of the horizontal extent, the vertical extent and their ratio may be stated.
    const double x = extent("xfov", "xmag");
    const double y = extent("yfov", "ymag");
    const double aspect = x > 0 && y > 0 ? x / y : std::max(0.0, number("aspect_ratio"));
    const double height = y > 0 ? y : x / (aspect > 0 ? aspect : 1);
    Camera camera{.name = nameOf(element)};
    if (perspective || !(height > 0))
        camera.perspective = {2 * std::atan(height), aspect, number("znear"), number("zfar")};
    else
        camera.orthographic = {height * (aspect > 0 ? aspect : 1), height, number("znear"), number("zfar")};
    return inMetres(camera, document.spaceOf(element).units);
}

std::optional<Light> readLight(const Document& document, Element element) {
    const Element kind = element.child("technique_common").first_child();
    if (!is(kind, "point") && !is(kind, "spot") && !is(kind, "directional"))
        return {};
    std::vector<double> color = document.numbers(kind.child("color"));
    color.resize(3, 1);
    if (!std::isfinite(color[0] + color[1] + color[2]))
        throw document.error(kind, "the colour of the light '{}' is not finite", nameOf(element));
    const LightType type = is(kind, "point")  ? LightType::point
                           : is(kind, "spot") ? LightType::spot
                                              : LightType::directional;
    const Vec2 cones = glm::radians(conesOf(document, element, kind));
    const double intensity = document.number(extraOf(element, "intensity"), 1);
    Light light = lightOf(type, Vec3(color[0], color[1], color[2]) * intensity, cones[0], cones[1]);
    light.name = nameOf(element);
    return light;
}

} // namespace scene::dae
