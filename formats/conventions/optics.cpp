#include "formats/conventions/optics.h"

#include <algorithm>

namespace scene {

Camera inMetres(Camera camera, double units) {
    if (auto& view = camera.perspective) {
        view->yFov = view->yFov > 0 ? view->yFov : Perspective().yFov;
        view->zNear = view->zNear > 0 ? view->zNear * units : Perspective().zNear;
        view->zFar = view->zFar * units > view->zNear ? view->zFar * units : infinity;
    }
    if (auto& view = camera.orthographic) {
        const double zNear = std::max(0.0, view->zNear * units);
        view = {view->xMag * units, view->yMag * units, zNear,
                view->zFar * units > zNear ? view->zFar * units : zNear + 1};
    }
    return camera;
}

Light lightOf(LightType type, const Vec3& color, double innerAngle, double outerAngle) {
    Light light{.type = type, .intensity = std::max({0.0, color.r, color.g, color.b})};
    if (light.intensity > 0)
        light.color = glm::max(Vec3(0), color) / light.intensity;
    if (type == LightType::spot) {
        light.outerConeAngle = std::min(std::numbers::pi / 2, std::max(1e-3, outerAngle / 2));
        light.innerConeAngle = std::min(light.outerConeAngle * 0.999, std::max(0.0, innerAngle / 2));
    }
    return light;
}

} // namespace scene
