#pragma once

#include "libscene/base/math.h"

#include <array>
#include <optional>

namespace scene {

/// Scale, then rotation, then translation.
struct Trs {
    Vec3 translation{0};
    Quat rotation{1, 0, 0, 0};
    Vec3 scale{1};

    Mat4 matrix() const;
    bool operator==(const Trs&) const = default;
};

bool hasShear(const Mat4& matrix);

/// The parts of a matrix, or nothing if it has shear. A mirror becomes a negative scale in x.
std::optional<Trs> decompose(const Mat4& matrix);

/// A node's transform to its parent's space. It keeps the form that it was given: a matrix, or some of TRS.
class Transform {
public:
    enum Part : uint8_t { translationPart = 1, rotationPart = 2, scalePart = 4, matrixPart = 8 };

    Transform() = default;
    /// States the parts that are not the identity, and those in `stated`.
    explicit Transform(const Trs& trs, unsigned stated = 0);
    /// An affine matrix without shear, which glTF forbids in one node.
    explicit Transform(const Mat4& matrix);

    bool states(Part part) const { return (parts_ & part) != 0; }
    Mat4 matrix() const;
    /// `above * matrix()`, and quicker.
    Mat4 under(const Mat4& above) const;
    Vec3 translation() const { return {values_[0], values_[1], values_[2]}; }
    /// A matrix is decomposed, dropping any shear.
    Trs trs() const;

    /// `matrix` in this transform's form, or nothing if it has shear. Parts that do not change keep their exact values.
    std::optional<Transform> replacedBy(const Mat4& matrix) const;

    bool operator==(const Transform&) const = default;

private:
    // The translation, then either the rotation's x, y, z, w and the scale, or three matrix columns.
    std::array<double, 12> values_{0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 0, 0};
    uint8_t parts_ = 0;
};

} // namespace scene
