#include "formats/conventions/optics.h"

#include "libscene/mesh/normals.h"

#include <glm/gtc/quaternion.hpp>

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

Quat lookRotation(const Vec3& forward, const Vec3& up) {
    for (const Vec3& side : {up, Vec3(0, 1, 0)})
        if (directionOf(glm::cross(forward, side)))
            return glm::quatLookAtRH(forward, side);
    return glm::quatLookAtRH(forward, Vec3(0, 0, -1));
}

NodeId mount(Nodes& nodes, NodeId owner, bool free, const Trs& aim, std::string name) {
    if (free && !nodes.firstChild(owner) && !nodes.mesh(owner))
        if (const std::optional<Trs> turned = decompose(nodes.local(owner).matrix() * aim.matrix())) {
            nodes.setLocal(owner, Transform(*turned));
            return owner;
        }
    const NodeId child = nodes.add(std::move(name), Transform(aim));
    nodes.link(child, owner);
    return child;
}

} // namespace scene
