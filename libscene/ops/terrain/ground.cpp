#include "libscene/ops/terrain/ground.h"

#include "libscene/base/parallel.h"

namespace scene {
namespace {

std::optional<Ground> castUp(const Terrain& terrain, const Vec3& point, const Vec3& down, double reach = infinity) {
    std::optional<Ground> ground = terrain.cast({point, -down, 0, reach});
    if (ground)
        ground->distance = -ground->distance;
    return ground;
}

bool facesUp(const Ground& ground, const Vec3& down) {
    return glm::dot(ground.normal, down) < 0;
}

std::optional<Ground> facingUp(std::optional<Ground> ground, const Vec3& down) {
    if (ground && !facesUp(*ground, down))
        ground->normal = -ground->normal;
    return ground;
}

} // namespace

void whilePreparing(const Terrain& terrain, const std::function<void()>& work) {
    sideBySide(true, work, [&] { terrain.prepareRays(); });
}

std::optional<Ground> groundAt(const Terrain& terrain, const Vec3& point, const Vec3& down) {
    const std::optional<Ground> below = terrain.cast({point, down, -contactTolerance});
    if (below && facesUp(*below, down))
        return below;
    // A back below and a front above enclose a solid. A back alone is a terrain that is wound the other way.
    const std::optional<Ground> above = castUp(terrain, point, down);
    return facingUp(!below || (above && facesUp(*above, down)) ? above : below, down);
}

std::optional<Ground> groundNear(const Terrain& terrain, const Vec3& point, const Vec3& down) {
    const std::optional<Ground> below = terrain.cast({point, down});
    const std::optional<Ground> above = castUp(terrain, point, down, below ? below->distance : infinity);
    return facingUp(above ? above : below, down);
}

double angleBetween(const Vec3& a, const Vec3& b) {
    return std::atan2(glm::length(glm::cross(a, b)), glm::dot(a, b));
}

} // namespace scene
