#include "libscene/edit/affine.h"

#include "libscene/base/error.h"

#include <algorithm>
#include <cmath>

namespace scene {
namespace {

/// Lengths and volumes below this share of their neighbours are rounding noise.
constexpr double noise = 1e-13;
/// Each sweep squares the error, so a few reach a double's precision.
constexpr int jacobiSweeps = 12;

/// The rotation V that makes the columns of `linear` V perpendicular: one-sided Jacobi, half of an SVD.
Mat3 rightSingularVectors(Mat3 linear) {
    Mat3 rotation(1);
    for (int step = 0; step < 3 * jacobiSweeps; ++step) {
        const int a = step % 3;
        const int b = (step + 1) % 3;
        const double overlap = glm::dot(linear[a], linear[b]);
        if (overlap == 0)
            continue;
        const double excess = glm::dot(linear[b], linear[b]) - glm::dot(linear[a], linear[a]);
        const double angle = std::atan(2 * overlap / excess) / 2;
        Mat3 turn(1);
        turn[a][a] = turn[b][b] = std::cos(angle);
        turn[b][a] = std::sin(angle);
        turn[a][b] = -turn[b][a];
        linear *= turn;
        rotation *= turn;
    }
    return rotation;
}

/// A flattened axis is left as noise, which points anywhere.
Mat4 withoutNoiseAxes(Mat4 matrix) {
    const double longest = std::max({glm::length(matrix[0]), glm::length(matrix[1]), glm::length(matrix[2])});
    for (int axis = 0; axis < 3; ++axis)
        if (glm::length(matrix[axis]) < noise * longest)
            matrix[axis] = Vec4(0);
    return matrix;
}

} // namespace

std::optional<Mat4> inverseOf(const Mat4& matrix) {
    const Mat3 linear(matrix);
    const double largestVolume = glm::length(linear[0]) * glm::length(linear[1]) * glm::length(linear[2]);
    if (std::abs(glm::determinant(linear)) <= noise * largestVolume)
        return std::nullopt;
    const Mat4 inverse = Mat4(glm::inverse(linear)) * translationMatrix(-Vec3(matrix[3]));
    return isAffine(inverse) ? std::optional(inverse) : std::nullopt;
}

std::vector<Trs> shearFreeFactors(const Mat4& matrix) {
    if (isAffine(matrix)) {
        if (const std::optional<Trs> whole = decompose(matrix))
            return {*whole};
        const Mat4 rotation(rightSingularVectors(Mat3(matrix)));
        const std::optional<Trs> outer = decompose(withoutNoiseAxes(matrix * rotation));
        const std::optional<Trs> inner = decompose(glm::transpose(rotation));
        if (outer && inner)
            return {*outer, {.rotation = inner->rotation}};
    }
    throw Error(Code::pastLimit, "a transform has grown too large to store");
}

Mat4 changeInSpace(const Mat4& change, const Mat4& givenFromWanted, const Mat4& wantedFromGiven) {
    return Mat4(1) + wantedFromGiven * (change - Mat4(1)) * givenFromWanted;
}

bool isAffine(const Mat4& matrix) {
    const Vec4 sums = Vec4(1) * matrix;
    return std::isfinite(sums.x + sums.y + sums.z + sums.w) && glm::transpose(matrix)[3] == Vec4(0, 0, 0, 1);
}

std::vector<Mat4> matricesOf(std::span<const double> numbers) {
    if (numbers.size() % 16 != 0)
        throw Error("expected 16 numbers for each matrix, but there are {}", numbers.size());
    std::vector<Mat4> matrices(numbers.size() / 16);
    for (size_t index = 0; index < numbers.size(); ++index)
        matrices[index / 16][static_cast<int>(index / 4 % 4)][static_cast<int>(index % 4)] = numbers[index];
    if (!std::ranges::all_of(matrices, isAffine))
        throw Error("a matrix is given column by column: its numbers 4, 8 and 12 must be 0, and the last 1");
    return matrices;
}

std::array<double, 16> numbersOf(const Mat4& matrix) {
    std::array<double, 16> numbers{};
    for (int index = 0; index < 16; ++index)
        numbers[index] = matrix[index / 4][index % 4] + 0.0; // Adding zero drops the sign of -0.
    return numbers;
}

} // namespace scene
