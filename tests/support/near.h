#pragma once

#include "libscene/base/math.h"
#include "libscene/core/id.h"

#include <doctest/doctest.h>

#include <span>
#include <string>
#include <vector>

// Approximate comparisons that show both sides when they fail: CHECK(point == near(Vec3(1, 5, 0))).
namespace scene::test {

/// The numbers that a value is made of.
std::vector<double> numbersOf(double value);
std::vector<double> numbersOf(const Vec2& value);
std::vector<double> numbersOf(const Vec3& value);
std::vector<double> numbersOf(const Vec4& value);
std::vector<double> numbersOf(const Mat3& value);
std::vector<double> numbersOf(const Mat4& value);
std::vector<double> numbersOf(const Box& value);
std::vector<double> numbersOf(const std::vector<Vec3>& value);

/// Whether the lists have one length, and no two numbers are further apart than `tolerance`.
bool allWithin(std::span<const double> actual, std::span<const double> expected, double tolerance);
std::string textOf(std::span<const double> numbers);

template <class T>
struct Near {
    T expected;
    double tolerance;

    friend bool operator==(const T& actual, const Near& target) {
        return allWithin(numbersOf(actual), numbersOf(target.expected), target.tolerance);
    }
};

template <class T>
Near<T> near(T expected, double tolerance = 1e-5) {
    return {std::move(expected), tolerance};
}

template <class T>
struct NumberPrinter {
    static doctest::String convert(const T& value) { return textOf(numbersOf(value)).c_str(); }
};

} // namespace scene::test

namespace doctest {

template <glm::length_t Length>
struct StringMaker<glm::vec<Length, double>> : scene::test::NumberPrinter<glm::vec<Length, double>> {};
template <glm::length_t Size>
struct StringMaker<glm::mat<Size, Size, double>> : scene::test::NumberPrinter<glm::mat<Size, Size, double>> {};
template <>
struct StringMaker<scene::Box> : scene::test::NumberPrinter<scene::Box> {};
template <>
struct StringMaker<std::vector<scene::Vec3>> : scene::test::NumberPrinter<std::vector<scene::Vec3>> {};

template <class T>
struct StringMaker<scene::test::Near<T>> {
    static String convert(const scene::test::Near<T>& value) {
        return scene::test::NumberPrinter<T>::convert(value.expected);
    }
};

template <class Tag>
struct StringMaker<scene::Id<Tag>> {
    static String convert(scene::Id<Tag> id) { return id ? ("#" + std::to_string(id.index)).c_str() : "none"; }
};

} // namespace doctest
