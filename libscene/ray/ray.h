#pragma once

#include "libscene/mesh/triangle.h"

#include <optional>
#include <string_view>

namespace scene {

/// The points `origin + direction * distance`, for distances from `min` to `max` inclusive.
struct Ray {
    Vec3 origin{0};
    /// Of unit length, if distances are to be metres.
    Vec3 direction{0, 0, -1};
    double min = 0;
    double max = infinity;

    Vec3 at(double distance) const { return origin + direction * distance; }
};

/// `direction` at unit length. Throws Error, calling it `name`, if it has none.
Vec3 unitDirection(const Vec3& direction, std::string_view name);

/// Three perpendicular unit axes: right and up for one who looks along `direction`, and that direction itself.
Mat3 axesAlong(const Vec3& direction);

/// The part of `ray` that lies in `box`, or nothing.
inline std::optional<Ray> clipToBox(Ray ray, const Box& box) {
    for (int axis = 0; axis < 3; ++axis) {
        const double toMin = box.min[axis] - ray.origin[axis];
        const double toMax = box.max[axis] - ray.origin[axis];
        const double step = ray.direction[axis];
        if (step != 0) {
            ray.min = glm::max(ray.min, (step > 0 ? toMin : toMax) / step);
            ray.max = glm::min(ray.max, (step > 0 ? toMax : toMin) / step);
        } else if (toMin > 0 || toMax < 0) {
            return std::nullopt;
        }
    }
    return ray.min <= ray.max ? std::optional(ray) : std::nullopt;
}

/// Where a line meets a triangle's plane.
struct PlaneHit {
    double distance = 0;
    /// They add up to 1, and one is negative outside the triangle.
    Vec3 barycentrics{0};

    /// How far outside the triangle the point is, as a fraction of the triangle's size. Not positive inside.
    double overshoot() const { return -glm::min(barycentrics.x, glm::min(barycentrics.y, barycentrics.z)); }
};

/// Ignores the ray's `min` and `max`. Nothing if it runs along the plane, or the triangle has no area.
inline std::optional<PlaneHit> intersectPlane(const Ray& ray, const Triangle& corners) {
    const Vec3 normal = areaNormal(corners);
    const double approach = glm::dot(normal, ray.direction);
    if (approach == 0)
        return std::nullopt;
    const Vec3 toCorner = corners[0] - ray.origin;
    const Vec3 swept = glm::cross(ray.direction, toCorner);
    const double second = -glm::dot(swept, corners[2] - corners[0]) / approach;
    const double third = glm::dot(swept, corners[1] - corners[0]) / approach;
    return PlaneHit{glm::dot(normal, toCorner) / approach, {1 - second - third, second, third}};
}

} // namespace scene
