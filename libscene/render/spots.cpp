#include "libscene/render/spots.h"

namespace scene::render {
namespace {

/// A pixel's offset, with a 1 added, times these gives the shares of the second and third corner, and their divisor.
/// They are homogeneous, so they also hold for corners behind the eye.
struct Planes {
    Lanes3 second;
    Lanes3 third;
    Lanes3 divisor;
};

Planes planesOf(Topology topology, const Lanes3& first, const Lanes3& toSecond, const Lanes3& toThird) {
    if (topology == Topology::triangles)
        return {cross(toThird, first), cross(first, toSecond), cross(toSecond, toThird)};
    // A line's shares change only along it, as the picture shows it. A point's do not change.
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

Places::Places(const Shape& shape, Int4 elements) {
    const auto count = static_cast<size_t>(shape.topology);
    for (size_t lane = 0; lane < laneCount; ++lane) {
        const uint32_t* first = &shape.indices[count * static_cast<uint32_t>(elements[lane])];
        vertices[lane] = {first[0], first[count / 2], first[count - 1]};
    }
}

Footprint Places::footprint(const Array<Vec2f>& texCoords) const {
    if (texCoords.empty())
        return {};
    const Lanes2 first = atCorner(texCoords, 0);
    const Lanes2 toSecond = atCorner(texCoords, 1) - first;
    const Lanes2 toThird = atCorner(texCoords, 2) - first;
    const auto moved = [&](const Lanes2& by) { return toSecond * by.x + toThird * by.y; };
    return {first + moved(shares), moved(across), moved(down)};
}

Spots::Spots(const Projection& projection, const Draw& drawn, Int4 elements, const Lanes2& pixels,
             const Lanes2& otherwise)
    : Places(*drawn.shape, elements), draw(drawn) {
    const Shape& shape = *draw.shape;
    const Lanes3 first = atCorner(shape.positions, 0);
    first_ = transformed(draw.linear, first - splat(draw.origin)) + splat(draw.offset);
    toSecond_ = transformed(draw.linear, atCorner(shape.positions, 1) - first);
    toThird_ = transformed(draw.linear, atCorner(shape.positions, 2) - first);
    locate(projection, pixels, otherwise);
    const Lanes3 backwards = splat(Vec3f(0, 0, 1));
    towardsEye = projection.orthographic() ? backwards : unitOr(-position, backwards);

    if (shape.topology == Topology::triangles && draw.look().material->doubleSided)
        side_ = signWhere(dot(cross(toSecond_, toThird_), towardsEye) < 0) * draw.handedness;
    normal = shape.normals.empty() ? flatNormal() : seenNormal(blend(shape.normals));
}

inline void Spots::locate(const Projection& projection, const Lanes2& pixels, const Lanes2& otherwise) {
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
        shares = Lanes2{value(planes.second), value(planes.third)} * scale;
    };
    solve(pixels);
    constexpr float rounding = 1e-5F;
    if (const Int4 missed = min4(min4(shares.x, shares.y), 1 - shares.x - shares.y) < -rounding; any(missed))
        solve(select(missed, otherwise, pixels));

    const Vec2f step = projection.pixelStep();
    across = (Lanes2{planes.second.x, planes.third.x} - shares * planes.divisor.x) * (scale * step.x);
    down = (Lanes2{planes.second.y, planes.third.y} - shares * planes.divisor.y) * (scale * step.y);
    moveTo(shares);
}

inline void Spots::moveTo(const Lanes2& wanted) {
    shares.x = saturate(wanted.x);
    shares.y = min4(saturate(wanted.y), 1 - shares.x);
    position = first_ + toSecond_ * shares.x + toThird_ * shares.y;
}

Spots Spots::shifted(const Vec2f& pixels) const {
    Spots result = *this;
    result.moveTo(shares + across * splat(pixels.x) + down * splat(pixels.y));
    return result;
}

Lanes3 Spots::flatNormal() const {
    const Lanes3 area = cross(toSecond_, toThird_);
    return unitOr(area * signWhere(dot(area, towardsEye) < 0), towardsEye);
}

inline Lanes3 Spots::seenNormal(const Lanes3& stored) const {
    const Lanes3 turned = transformed(draw.normalMatrix, stored) * side_;
    const Lanes3 unit = unitOr(turned, {});
    const Int4 broken = dot(unit, unit) == 0;
    return any(broken) ? select(broken, flatNormal(), unit) : unit;
}

Tangents Spots::tangents(const Footprint& footprint) const {
    const auto inSurface = [&](const Lanes3& vector) { return unitOr(vector - normal * dot(normal, vector), {}); };
    // Seen from behind, the whole frame is reversed. The normal already is.
    if (const Shape& shape = *draw.shape; !shape.normals.empty() && !shape.tangents.empty()) {
        const Lanes4 tangent = blend(shape.tangents);
        const Lanes3 right = inSurface(transformed(draw.linear, tangent.xyz));
        return {right * side_, cross(normal, right) * (signWhere(tangent.w < 0) * draw.handedness)};
    }
    const Float4 sign =
        signWhere(footprint.across.x * footprint.down.y < footprint.across.y * footprint.down.x) * side_;
    const auto moved = [&](const Lanes2& by) { return (toSecond_ * by.x + toThird_ * by.y) * sign; };
    const Lanes3 right = inSurface(moved(across * footprint.down.y - down * footprint.across.y));
    // A texture's v runs down, and its green points up.
    const Lanes3 up = moved(across * footprint.down.x - down * footprint.across.x);
    const Lanes3 square = cross(normal, right);
    return {right, square * signWhere(dot(square, up) < 0)};
}

Lanes3 Spots::liftedPosition() const {
    if (draw.shape->normals.empty())
        return position;
    const auto lift = [&](size_t corner, const Lanes3& fromFirst) {
        const Lanes3 cornerNormal = seenNormal(atCorner(draw.shape->normals, corner));
        return cornerNormal * max4(dot(first_ + fromFirst - position, cornerNormal), splat(0));
    };
    return position + blend(lift(0, {}), lift(1, toSecond_), lift(2, toThird_));
}

} // namespace scene::render
