#include "libscene/core/transform.h"

#include <glm/gtc/quaternion.hpp>

namespace scene {
namespace {

/// The cosine between two axes that still counts as square. Matrices in files are often rounded to floats.
constexpr double shearTolerance = 2e-6;

Vec3 perpendicularTo(const Vec3& axis) {
    return glm::normalize(glm::cross(axis, std::abs(axis.x) < 0.9 ? Vec3(1, 0, 0) : Vec3(0, 1, 0)));
}

/// Gives each axis that a zero scale has collapsed a direction that makes the frame right-handed.
void completeFrame(Mat3& axes) {
    const Vec3 zero(0);
    if (axes == Mat3(0))
        axes = Mat3(1);
    for (int axis = 0; axis < 3; ++axis) {
        if (axes[axis] != zero)
            continue;
        const Vec3 next = axes[(axis + 1) % 3];
        const Vec3 last = axes[(axis + 2) % 3];
        const Vec3 across = glm::cross(next, last);
        axes[axis] = across != zero ? glm::normalize(across) : perpendicularTo(next != zero ? next : last);
    }
}

/// Unit axes and their scales. A mirror goes into the scale of the first axis where `signs` has not put it already.
std::pair<Mat3, Vec3> axesAndScale(const Mat4& matrix, const Vec3& signs) {
    Mat3 axes(matrix);
    Vec3 scale;
    for (int axis = 0; axis < 3; ++axis) {
        scale[axis] = std::copysign(glm::length(axes[axis]), signs[axis]);
        axes[axis] = scale[axis] == 0 ? Vec3(0) : axes[axis] / scale[axis];
    }
    completeFrame(axes);
    if (glm::determinant(axes) < 0) {
        axes[0] = -axes[0];
        scale.x = -scale.x;
    }
    return {axes, scale};
}

Trs partsOf(const Mat4& matrix, const Vec3& signs = Vec3(1)) {
    const auto [axes, scale] = axesAndScale(matrix, signs);
    return {Vec3(matrix[3]), glm::normalize(glm::quat_cast(axes)), scale};
}

/// Whether two values differ by no more than the rounding of a few matrix products.
template <class Vector>
bool sameButForRounding(const Vector& one, const Vector& other) {
    return glm::length(one - other) <= 1e-13 * glm::length(one);
}

bool sameAxes(const Mat4& one, const Mat4& other) {
    return sameButForRounding(one[0], other[0]) && sameButForRounding(one[1], other[1]) &&
           sameButForRounding(one[2], other[2]);
}

} // namespace

Mat4 Trs::matrix() const {
    // Dividing by the squared length keeps a rounded quaternion from scaling or shearing.
    const auto& q = rotation;
    const double squared = glm::dot(q, q);
    const double s = squared > 0 ? 2 / squared : 0;
    const Vec3 x(1 - s * (q.y * q.y + q.z * q.z), s * (q.x * q.y + q.w * q.z), s * (q.x * q.z - q.w * q.y));
    const Vec3 y(s * (q.x * q.y - q.w * q.z), 1 - s * (q.x * q.x + q.z * q.z), s * (q.y * q.z + q.w * q.x));
    const Vec3 z(s * (q.x * q.z + q.w * q.y), s * (q.y * q.z - q.w * q.x), 1 - s * (q.x * q.x + q.y * q.y));
    return {Vec4(x * scale.x, 0), Vec4(y * scale.y, 0), Vec4(z * scale.z, 0), Vec4(translation, 1)};
}

bool hasShear(const Mat4& matrix) {
    for (int axis = 0; axis < 3; ++axis) {
        const Vec3 one(matrix[axis]);
        const Vec3 other(matrix[(axis + 1) % 3]);
        if (std::abs(glm::dot(one, other)) > shearTolerance * glm::length(one) * glm::length(other))
            return true;
    }
    return false;
}

std::optional<Trs> decompose(const Mat4& matrix) {
    return hasShear(matrix) ? std::nullopt : std::optional(partsOf(matrix));
}

Transform::Transform(const Trs& trs, unsigned stated) {
    const auto& [t, r, s] = trs;
    const Trs identity;
    values_ = {t.x, t.y, t.z, r.x, r.y, r.z, r.w, s.x, s.y, s.z, 0, 0};
    stated |= t != identity.translation ? translationPart : 0;
    stated |= r != identity.rotation ? rotationPart : 0;
    stated |= s != identity.scale ? scalePart : 0;
    parts_ = stated & (translationPart | rotationPart | scalePart);
}

Transform::Transform(const Mat4& matrix)
    : values_{matrix[3].x, matrix[3].y, matrix[3].z, matrix[0].x, matrix[0].y, matrix[0].z,
              matrix[1].x, matrix[1].y, matrix[1].z, matrix[2].x, matrix[2].y, matrix[2].z},
      parts_(matrixPart) {}

Mat4 Transform::matrix() const {
    const auto& v = values_;
    if (states(matrixPart))
        return {v[3], v[4], v[5], 0, v[6], v[7], v[8], 0, v[9], v[10], v[11], 0, v[0], v[1], v[2], 1};
    return parts_ <= translationPart ? translationMatrix(translation()) : trs().matrix();
}

Mat4 Transform::under(const Mat4& above) const {
    if (parts_ > translationPart)
        return above * matrix();
    return {above[0], above[1], above[2], Vec4(transformPoint(above, translation()), 1)};
}

Trs Transform::trs() const {
    const auto& v = values_;
    return states(matrixPart) ? partsOf(matrix())
                              : Trs{translation(), Quat(v[6], v[3], v[4], v[5]), {v[7], v[8], v[9]}};
}

std::optional<Transform> Transform::replacedBy(const Mat4& matrix) const {
    Mat4 old = this->matrix();
    const Vec3 place = sameButForRounding(old[3], matrix[3]) ? translation() : Vec3(matrix[3]);
    const bool onlyMoved = sameAxes(old, matrix);
    if (!onlyMoved && hasShear(matrix))
        return std::nullopt;
    if (states(matrixPart)) {
        old[3] = Vec4(place, 1);
        return Transform(onlyMoved ? old : matrix);
    }
    Trs parts = trs();
    parts.translation = place;
    if (!onlyMoved) {
        const Trs fresh = partsOf(matrix, parts.scale);
        if (!sameButForRounding(parts.scale, fresh.scale))
            parts.scale = fresh.scale;
        if (!sameAxes(parts.matrix(), matrix))
            parts.rotation = fresh.rotation;
    }
    return Transform(parts, parts_);
}

} // namespace scene
