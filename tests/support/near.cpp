#include "tests/support/near.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace scene::test {
namespace {

template <class Matrix>
std::vector<double> byColumn(const Matrix& matrix) {
    std::vector<double> numbers;
    for (int column = 0; column < Matrix::length(); ++column)
        for (int row = 0; row < Matrix::length(); ++row)
            numbers.push_back(matrix[column][row]);
    return numbers;
}

} // namespace

std::vector<double> numbersOf(double value) {
    return {value};
}

std::vector<double> numbersOf(const Vec2& value) {
    return {value.x, value.y};
}

std::vector<double> numbersOf(const Vec3& value) {
    return {value.x, value.y, value.z};
}

std::vector<double> numbersOf(const Vec4& value) {
    return {value.x, value.y, value.z, value.w};
}

std::vector<double> numbersOf(const Mat3& value) {
    return byColumn(value);
}

std::vector<double> numbersOf(const Mat4& value) {
    return byColumn(value);
}

std::vector<double> numbersOf(const Box& value) {
    return numbersOf(std::vector{value.min, value.max});
}

std::vector<double> numbersOf(const std::vector<Vec3>& value) {
    std::vector<double> numbers;
    for (const Vec3& point : value)
        numbers.insert(numbers.end(), {point.x, point.y, point.z});
    return numbers;
}

bool allWithin(std::span<const double> actual, std::span<const double> expected, double tolerance) {
    return std::equal(actual.begin(), actual.end(), expected.begin(), expected.end(),
                      [&](double a, double b) { return a == b || std::abs(a - b) <= tolerance; });
}

std::string textOf(std::span<const double> numbers) {
    std::string text;
    for (const double number : numbers)
        text += fmt::format("{}{:.9g}", text.empty() ? "" : ", ", number);
    return "(" + text + ")";
}

} // namespace scene::test
