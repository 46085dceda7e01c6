#include "libscene/render/facet.h"

namespace scene::render {

Corners cornersOf(const Shape& shape, size_t element) {
    const auto count = static_cast<size_t>(shape.topology);
    const uint32_t* first = &shape.indices[count * element];
    return {first[0], first[count > 1 ? 1 : 0], first[count - 1]};
}

Footprint Place::footprint(const Array<Vec2f>& texCoords) const {
    if (texCoords.empty())
        return {};
    const Vec2f& first = texCoords[corners[0]];
    const glm::mat2 edges(texCoords[corners[1]] - first, texCoords[corners[2]] - first);
    return {first + edges * shares, edges * across, edges * down};
}

Facet::Facet(const Projection& projection, const Draw& draw, size_t element)
    : projection_(&projection), draw_(&draw), corners_(cornersOf(*draw.shape, element)),
      smooth_(!draw.shape->normals.empty()) {
    for (size_t corner = 0; corner < 3; ++corner)
        positions_[corner] = draw.toEyeSpace(draw.shape->positions[corners_[corner]]);
    setPlanes();
    setNormals();
}

void Facet::setPlanes() {
    // In homogeneous coordinates this also holds for corners behind the eye.
    const auto homogeneous = [&](const Vec3f& point) {
        return Vec3f(point.x, point.y, projection_->orthographic() ? 1 : -point.z);
    };
    const Vec3f a = homogeneous(positions_[0]);
    const Vec3f b = homogeneous(positions_[1]);
    if (draw_->shape->topology == Topology::triangles) {
        const Vec3f toThird = homogeneous(positions_[2]) - a;
        second_ = glm::cross(toThird, a);
        third_ = glm::cross(a, b - a);
        divisor_ = glm::cross(b - a, toThird);
    } else if (draw_->shape->topology == Topology::lines) {
        const Vec2f along = Vec2f(b) * a.z - Vec2f(a) * b.z;
        const auto ahead = [&](const Vec3f& point) { return Vec3f(-along * point.z, glm::dot(along, Vec2f(point))); };
        second_ = ahead(a);
        divisor_ = ahead(a - b);
    }
}

void Facet::setNormals() {
    const Vec3f towardsEye = projection_->orthographic() ? Vec3f(0, 0, 1) : -positions_[0];
    const Vec3f area = glm::cross(positions_[1] - positions_[0], positions_[2] - positions_[0]);
    const bool clockwise = glm::dot(area, towardsEye) < 0;
    flatNormal_ = unitOr(clockwise ? -area : area, {0, 0, 1});
    fromBehind_ = clockwise != draw_->mirrored && draw_->shape->topology == Topology::triangles &&
                  draw_->look().material->doubleSided;
    if (!smooth_)
        return;
    const glm::mat3& linear = draw_->linear;
    const glm::mat3 cofactors(glm::cross(linear[1], linear[2]), glm::cross(linear[2], linear[0]),
                              glm::cross(linear[0], linear[1]));
    const float side = fromBehind_ != draw_->mirrored ? -1 : 1;
    for (size_t corner = 0; corner < 3; ++corner)
        normals_[corner] = unitOr(cofactors * draw_->shape->normals[corners_[corner]] * side, flatNormal_);
}

Place Facet::placeAt(const Vec2f& pixel) const {
    const Vec3f offset(projection_->offsetAt(pixel), 1);
    const float divisor = glm::dot(divisor_, offset);
    const float scale = divisor != 0 ? 1 / divisor : 0;
    const Vec2f shares = Vec2f(glm::dot(second_, offset), glm::dot(third_, offset)) * scale;
    const Vec2f step = projection_->pixelStep() * scale;
    const float second = saturate(shares.x);
    return {corners_,
            {second, std::min(saturate(shares.y), 1 - second)},
            (Vec2f(second_.x, third_.x) - shares * divisor_.x) * step.x,
            (Vec2f(second_.y, third_.y) - shares * divisor_.y) * step.y};
}

bool Facet::holds(const Vec2f& pixel) const {
    constexpr float rounding = 1e-5F;
    const Vec3f offset(projection_->offsetAt(pixel), 1);
    const Vec2f shares = Vec2f(glm::dot(second_, offset), glm::dot(third_, offset)) / glm::dot(divisor_, offset);
    return std::min({shares.x, shares.y, 1 - shares.x - shares.y}) >= -rounding;
}

Spot Facet::spotAt(const Vec2f& pixel) const {
    Spot spot{placeAt(pixel), this};
    spot.position = spot.blend(positions_[0], positions_[1], positions_[2]);
    spot.towardsEye = projection_->towardsEye(spot.position);
    spot.normal = smooth_ ? unitOr(spot.blend(normals_[0], normals_[1], normals_[2]), flatNormal_) : flatNormal_;
    return spot;
}

Tangents Facet::tangentsAt(const Spot& spot, const Footprint& footprint) const {
    const auto inSurface = [&](const Vec3f& vector) {
        return unitOr(vector - spot.normal * glm::dot(spot.normal, vector), Vec3f(0));
    };
    // Seen from behind, the whole frame is reversed. The normal already is.
    const float side = fromBehind_ ? -1 : 1;
    if (const Array<Vec4f>& tangents = draw_->shape->tangents; smooth_ && !tangents.empty()) {
        const Vec4f tangent = spot.blend(tangents);
        const Vec3f right = inSurface(draw_->linear * Vec3f(tangent));
        return {right * side, glm::cross(spot.normal, right) * ((tangent.w < 0) != draw_->mirrored ? -1.0F : 1.0F)};
    }
    const auto moved = [&](const Vec2f& change) {
        return (positions_[1] - positions_[0]) * change.x + (positions_[2] - positions_[0]) * change.y;
    };
    const float area = footprint.across.x * footprint.down.y - footprint.across.y * footprint.down.x;
    const float sign = area < 0 ? -side : side;
    const Vec3f right = inSurface(moved(spot.across * footprint.down.y - spot.down * footprint.across.y) * sign);
    // A texture's v runs down, and its green points up.
    const Vec3f up = moved(spot.across * footprint.down.x - spot.down * footprint.across.x) * sign;
    const Vec3f square = glm::cross(spot.normal, right);
    return {right, glm::dot(square, up) < 0 ? -square : square};
}

Vec3f Facet::liftedPosition(const Spot& spot) const {
    if (!smooth_)
        return spot.position;
    const auto lift = [&](size_t corner) {
        return normals_[corner] * std::max(0.0F, glm::dot(positions_[corner] - spot.position, normals_[corner]));
    };
    return spot.position + spot.blend(lift(0), lift(1), lift(2));
}

} // namespace scene::render
