#include "libscene/base/math.h"

#include <cmath>

namespace scene {

Mat3 normalMatrix(const Mat4& matrix) {
    const Vec3 x(matrix[0]);
    const Vec3 y(matrix[1]);
    const Vec3 z(matrix[2]);
    const Mat3 cofactors(glm::cross(y, z), glm::cross(z, x), glm::cross(x, y));
    const double determinant = glm::dot(x, cofactors[0]);
    return determinant == 0 ? cofactors : cofactors / determinant;
}

Box transformBox(const Mat4& matrix, const Box& box) {
    if (box.empty())
        return {};
    Box result{Vec3(matrix[3]), Vec3(matrix[3])};
    for (int axis = 0; axis < 3; ++axis) {
        const Vec3 low = Vec3(matrix[axis]) * box.min[axis];
        const Vec3 high = Vec3(matrix[axis]) * box.max[axis];
        result.min += glm::min(low, high);
        result.max += glm::max(low, high);
    }
    return result;
}

double linearFromSrgb(double value) {
    return value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
}

double srgbFromLinear(double value) {
    return value <= 0.0031308 ? value * 12.92 : 1.055 * std::pow(value, 1 / 2.4) - 0.055;
}

} // namespace scene
