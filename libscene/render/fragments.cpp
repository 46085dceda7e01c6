#include "libscene/render/fragments.h"

namespace scene::render {
namespace {

/// A pixel's offset, with a 1 added, times these gives the barycentrics of the second and third corner, and their
/// divisor. They are homogeneous, so they also hold for corners behind the eye.
struct Planes {
    Lanes3 second;
    Lanes3 third;
    Lanes3 divisor;
};

Planes planesOf(Topology topology, const Lanes3& first, const Lanes3& toSecond, const Lanes3& toThird) {
    if (topology == Topology::triangles)
        return {cross(toThird, first), cross(first, toSecond), cross(toSecond, toThird)};
    // A line's barycentrics change only along it, as the picture shows it. A point's do not change.
    const Lanes2 along = Lanes2{toSecond.x, toSecond.y} * first.z - Lanes2{first.x, first.y} * toSecond.z;
    const auto ahead = [&](const Lanes3& point) {
        return Lanes3{-along.x * point.z, -along.y * point.z, dot(along, {point.x, point.y})};
    };
    return {ahead(first), {}, ahead(-toSecond)};
}

Float4 signWhere(Int4 negative) {
    return negative ? splat(-1) : splat(1);
}

} // namespace

Interpolator::Interpolator(const Shape& shape, Int4 elements) {
    const auto count = static_cast<size_t>(shape.topology);
    for (size_t lane = 0; lane < laneCount; ++lane) {
        const uint32_t* first = &shape.indices[count * static_cast<uint32_t>(elements[lane])];
        vertices[lane] = {first[0], first[count / 2], first[count - 1]};
    }
}

Footprint Interpolator::footprint(const Array<Vec2f>& texCoords) const {
    if (texCoords.empty())
        return {};
    const Lanes2 first = atCorner(texCoords, 0);
    const Lanes2 toSecond = atCorner(texCoords, 1) - first;
    const Lanes2 toThird = atCorner(texCoords, 2) - first;
    const auto moved = [&](const Lanes2& by) { return toSecond * by.x + toThird * by.y; };
    return {first + moved(barycentrics), moved(ddx), moved(ddy)};
}

Fragments::Fragments(const Projection& projection, const Draw& drawn, Int4 elements, const Lanes2& pixels,
                     const Lanes2& otherwise)
    : Interpolator(*drawn.shape, elements), draw(drawn) {
    const Shape& shape = *draw.shape;
    const Lanes3 first = atCorner(shape.positions, 0);
    first_ = transformed(draw.linear, first - splat(draw.origin)) + splat(draw.offset);
    toSecond_ = transformed(draw.linear, atCorner(shape.positions, 1) - first);
    toThird_ = transformed(draw.linear, atCorner(shape.positions, 2) - first);
    locate(projection, pixels, otherwise);
    const Lanes3 backwards = splat(Vec3f(0, 0, 1));
    towardsEye = projection.orthographic() ? backwards : unitOr(-position, backwards);

    if (shape.topology == Topology::triangles && draw.material().source->doubleSided)
        side_ = signWhere(dot(cross(toSecond_, toThird_), towardsEye) < 0) * draw.handedness;
    normal = shape.normals.empty() ? flatNormal() : seenNormal(interpolate(shape.normals));
}

inline void Fragments::locate(const Projection& projection, const Lanes2& pixels, const Lanes2& otherwise) {
    const auto homogeneous = [&](const Lanes3& vector, float isPoint) {
        return Lanes3{vector.x, vector.y, projection.orthographic() ? splat(isPoint) : -vector.z};
    };
    const Planes planes =
        planesOf(draw.shape->topology, homogeneous(first_, 1), homogeneous(toSecond_, 0), homogeneous(toThird_, 0));
    Float4 scale{};
    const auto solve = [&](const Lanes2& at) {
        const Lanes2 offset = projection.offsetAt(at);
        const auto value = [&](const Lanes3& plane) { return dot({plane.x, plane.y}, offset) + plane.z; };
        scale = value(planes.divisor) != 0 ? 1 / value(planes.divisor) : Float4{};
        barycentrics = Lanes2{value(planes.second), value(planes.third)} * scale;
    };
    solve(pixels);
    constexpr float rounding = 1e-5F;
    if (const Int4 missed = min4(min4(barycentrics.x, barycentrics.y), 1 - barycentrics.x - barycentrics.y) < -rounding;
        any(missed))
        solve(select(missed, otherwise, pixels));

    const Vec2f step = projection.pixelStep();
    ddx = (Lanes2{planes.second.x, planes.third.x} - barycentrics * planes.divisor.x) * (scale * step.x);
    ddy = (Lanes2{planes.second.y, planes.third.y} - barycentrics * planes.divisor.y) * (scale * step.y);
    moveTo(barycentrics);
}

inline void Fragments::moveTo(const Lanes2& wanted) {
    barycentrics.x = saturate(wanted.x);
    barycentrics.y = min4(saturate(wanted.y), 1 - barycentrics.x);
    position = first_ + toSecond_ * barycentrics.x + toThird_ * barycentrics.y;
}

Fragments Fragments::shifted(const Vec2f& pixels) const {
    Fragments result = *this;
    result.moveTo(barycentrics + ddx * splat(pixels.x) + ddy * splat(pixels.y));
    return result;
}

Lanes3 Fragments::flatNormal() const {
    const Lanes3 area = cross(toSecond_, toThird_);
    return unitOr(area * signWhere(dot(area, towardsEye) < 0), towardsEye);
}

inline Lanes3 Fragments::seenNormal(const Lanes3& stored) const {
    const Lanes3 turned = transformed(draw.normalMatrix, stored) * side_;
    const Lanes3 unit = unitOr(turned, {});
    const Int4 broken = dot(unit, unit) == 0;
    return any(broken) ? select(broken, flatNormal(), unit) : unit;
}

TangentFrame Fragments::tangentFrame(const Footprint& footprint) const {
    const auto inSurface = [&](const Lanes3& vector) { return unitOr(vector - normal * dot(normal, vector), {}); };
    // Seen from behind, the whole frame is reversed. The normal already is.
    if (const Shape& shape = *draw.shape; !shape.normals.empty() && !shape.tangents.empty()) {
        const Lanes4 tangent = interpolate(shape.tangents);
        const Lanes3 right = inSurface(transformed(draw.linear, tangent.xyz));
        return {right * side_, cross(normal, right) * (signWhere(tangent.w < 0) * draw.handedness)};
    }
    const Float4 sign = signWhere(footprint.ddx.x * footprint.ddy.y < footprint.ddx.y * footprint.ddy.x) * side_;
    const auto moved = [&](const Lanes2& by) { return (toSecond_ * by.x + toThird_ * by.y) * sign; };
    const Lanes3 right = inSurface(moved(ddx * footprint.ddy.y - ddy * footprint.ddx.y));
    // A texture's v runs down, and its green points up.
    const Lanes3 up = moved(ddx * footprint.ddy.x - ddy * footprint.ddx.x);
    const Lanes3 square = cross(normal, right);
    return {right, square * signWhere(dot(square, up) < 0)};
}

Lanes3 Fragments::liftedPosition() const {
    if (draw.shape->normals.empty())
        return position;
    const auto lift = [&](size_t corner, const Lanes3& fromFirst) {
        const Lanes3 cornerNormal = seenNormal(atCorner(draw.shape->normals, corner));
        return cornerNormal * max4(dot(first_ + fromFirst - position, cornerNormal), splat(0));
    };
    return position + interpolate(lift(0, {}), lift(1, toSecond_), lift(2, toThird_));
}

} // namespace scene::render
