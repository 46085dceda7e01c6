#include "libscene/ops/terrain/map_frame.h"

#include <cmath>

namespace scene {

Mat4 fromXZ(const Mat2& linear, const Vec3& shift) {
    return {Vec4(linear[0].x, 0, linear[0].y, 0), Vec4(0, 1, 0, 0), Vec4(linear[1].x, 0, linear[1].y, 0),
            Vec4(shift, 1)};
}

Vec2 worldFromMap(const GeoOrigin& origin, Vec2 position, const Vec2& near) {
    if (origin.degrees)
        position.x -= 360 * std::nearbyint((position.x - mapFromWorld(origin, near).x) / 360);
    return unflattened(origin.axes.value()) * (position - origin.position);
}

Vec2 mapFromWorld(const GeoOrigin& origin, const Vec2& point) {
    return origin.position + glm::inverse(unflattened(origin.axes.value())) * point;
}

Mat4 changeOfOrigin(const GeoOrigin& from, const GeoOrigin& into) {
    const Mat2 linear = from.axes == into.axes
                            ? Mat2(1)
                            : unflattened(into.axes.value()) * glm::inverse(unflattened(from.axes.value()));
    const Vec2 shift = worldFromMap(into, from.position);
    return fromXZ(linear, {shift.x, from.height - into.height, shift.y});
}

std::optional<GeoOrigin> originAfter(GeoOrigin origin, const Mat4& change) {
    constexpr double rounding = 1e-6;
    const Vec4 up(0, 1, 0, 0);
    const bool staysLevel = glm::length(change[1] - up) + std::abs(change[0].y) + std::abs(change[2].y) < rounding;
    if (!staysLevel || !(glm::determinant(inXZ(change)) > 0))
        return std::nullopt;
    origin.axes = flattened(inXZ(change) * unflattened(origin.axes.value())) + 0.0;
    origin.position = mapFromWorld(origin, -inXZ(Vec3(change[3])));
    origin.height -= change[3].y;
    return origin;
}

} // namespace scene
