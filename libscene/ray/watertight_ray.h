#pragma once

#include "libscene/ray/ray.h"

#include <glm/ext/vector_int3.hpp>

namespace scene {

/// The watertight ray-triangle test, which takes in the edges. Each edge function depends on the edge's two ends alone,
/// so the ray cannot slip between two triangles that share it.
class WatertightRay {
public:
    /// Ignores the ray's `min` and `max`.
    explicit WatertightRay(const Ray& ray) {
        const Vec3 size = glm::abs(ray.direction);
        const int main = size.x > size.y && size.x > size.z ? 0 : size.y > size.z ? 1 : 2;
        axes_ = {(main + 1) % 3, (main + 2) % 3, main};
        slope_ = Vec2(ray.direction[axes_.x], ray.direction[axes_.y]) / ray.direction[main];
        origin_ = Vec2(ray.origin[axes_.x], ray.origin[axes_.y]) - slope_ * ray.origin[main];
    }

    /// False for a triangle that it sees edge on.
    bool intersects(const Vec3f& first, const Vec3f& second, const Vec3f& third) const {
        const Vec2 a = sheared(first);
        const Vec2 b = sheared(second);
        const Vec2 c = sheared(third);
        const Vec3 edgeFunctions(a.x * b.y - a.y * b.x, b.x * c.y - b.y * c.x, c.x * a.y - c.y * a.x);
        const double least = glm::min(edgeFunctions.x, glm::min(edgeFunctions.y, edgeFunctions.z));
        const double most = glm::max(edgeFunctions.x, glm::max(edgeFunctions.y, edgeFunctions.z));
        return (least >= 0) != (most <= 0);
    }

private:
    /// In the space where the ray is the Z axis.
    Vec2 sheared(const Vec3f& point) const {
        const Vec3 permuted(point[axes_.x], point[axes_.y], point[axes_.z]);
        return Vec2(permuted) - origin_ - slope_ * permuted.z;
    }

    /// The last is the one that the line follows most closely.
    glm::ivec3 axes_{0};
    Vec2 slope_{0};
    /// Where the line is at zero on that axis.
    Vec2 origin_{0};
};

} // namespace scene
