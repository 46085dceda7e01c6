#pragma once

#include "libscene/base/math.h"

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>

// Four numbers at a time, in the vector registers that every 64-bit processor has. The width is fixed, so that a
// picture does not depend on the machine. Shading puts one spot in each lane, and never lets a lane depend on the
// others.
namespace scene::render {

inline constexpr size_t laneCount = 4;

using Float4 = float __attribute__((vector_size(16)));
/// Comparing two Float4 gives one, -1 where true and 0 where false, which `?:` takes lane by lane.
using Int4 = int32_t __attribute__((vector_size(16)));

inline Float4 splat(float value) {
    return Float4{value, value, value, value};
}

/// `value(lane)` for each lane.
template <class Value>
Float4 eachLane(const Value& value) {
    return Float4{value(0), value(1), value(2), value(3)};
}

/// These two give `b` where `a` is not a number.
inline Float4 min4(Float4 a, Float4 b) {
    return a < b ? a : b;
}

inline Float4 max4(Float4 a, Float4 b) {
    return a > b ? a : b;
}

inline Float4 abs4(Float4 value) {
    return std::bit_cast<Float4>(std::bit_cast<Int4>(value) & INT32_MAX);
}

inline Float4 sqrt4(Float4 value) {
#ifdef __SSE2__
    return __builtin_ia32_sqrtps(value);
#else
    return eachLane([&](size_t lane) { return std::sqrt(value[lane]); });
#endif
}

/// Between 0 and 1. What is not a number becomes 0.
inline Float4 saturate(Float4 value) {
    return min4(max4(value, splat(0)), splat(1));
}

inline float saturate(float value) {
    return saturate(splat(value))[0];
}

/// Towards zero.
inline Int4 truncated(Float4 value) {
    return __builtin_convertvector(value, Int4);
}

inline Float4 floats(Int4 value) {
    return __builtin_convertvector(value, Float4);
}

inline float sum4(Float4 value) {
    return (value[0] + value[2]) + (value[1] + value[3]);
}

/// One bit for each lane of a comparison.
inline unsigned bitsOf(Int4 mask) {
#ifdef __SSE2__
    return static_cast<unsigned>(__builtin_ia32_movmskps(std::bit_cast<Float4>(mask)));
#else
    return static_cast<unsigned>((mask[0] & 1) | (mask[1] & 2) | (mask[2] & 4) | (mask[3] & 8));
#endif
}

/// Calls `take` with the position of each bit that is set, from the lowest.
template <class Take>
void forEachBit(uint64_t bits, const Take& take) {
    for (; bits != 0; bits &= bits - 1)
        take(static_cast<size_t>(std::countr_zero(bits)));
}

inline bool any(Int4 mask) {
    return bitsOf(mask) != 0;
}

inline bool all(Int4 mask) {
    return bitsOf(mask) == 0xF;
}

inline std::array<Float4, 4> transposed(Float4 a, Float4 b, Float4 c, Float4 d) {
    const auto low = [](Float4 p, Float4 q) { return __builtin_shufflevector(p, q, 0, 4, 1, 5); };
    const auto high = [](Float4 p, Float4 q) { return __builtin_shufflevector(p, q, 2, 6, 3, 7); };
    return {low(low(a, c), low(b, d)), high(low(a, c), low(b, d)), low(high(a, c), high(b, d)),
            high(high(a, c), high(b, d))};
}

/// A vector of two numbers in each lane.
struct Lanes2 {
    Float4 x{};
    Float4 y{};

    friend Lanes2 operator+(const Lanes2& a, const Lanes2& b) { return {a.x + b.x, a.y + b.y}; }
    friend Lanes2 operator-(const Lanes2& a, const Lanes2& b) { return {a.x - b.x, a.y - b.y}; }
    friend Lanes2 operator*(const Lanes2& a, const Lanes2& b) { return {a.x * b.x, a.y * b.y}; }
    friend Lanes2 operator*(const Lanes2& a, Float4 b) { return {a.x * b, a.y * b}; }
};

/// A vector or a colour in each lane.
struct Lanes3 {
    Float4 x{};
    Float4 y{};
    Float4 z{};

    Vec3f operator[](size_t lane) const { return {x[lane], y[lane], z[lane]}; }
    friend Lanes3 operator+(const Lanes3& a, const Lanes3& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
    friend Lanes3 operator-(const Lanes3& a, const Lanes3& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
    friend Lanes3 operator*(const Lanes3& a, const Lanes3& b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
    friend Lanes3 operator/(const Lanes3& a, const Lanes3& b) { return {a.x / b.x, a.y / b.y, a.z / b.z}; }
    friend Lanes3 operator+(const Lanes3& a, Float4 b) { return {a.x + b, a.y + b, a.z + b}; }
    friend Lanes3 operator*(const Lanes3& a, Float4 b) { return {a.x * b, a.y * b, a.z * b}; }
    friend Lanes3 operator-(const Lanes3& a) { return {-a.x, -a.y, -a.z}; }
};

/// The same with a fourth number, such as alpha.
struct Lanes4 {
    Lanes3 xyz;
    Float4 w{};

    friend Lanes4 operator+(const Lanes4& a, const Lanes4& b) { return {a.xyz + b.xyz, a.w + b.w}; }
    friend Lanes4 operator-(const Lanes4& a, const Lanes4& b) { return {a.xyz - b.xyz, a.w - b.w}; }
    friend Lanes4 operator*(const Lanes4& a, const Lanes4& b) { return {a.xyz * b.xyz, a.w * b.w}; }
    friend Lanes4 operator*(const Lanes4& a, Float4 b) { return {a.xyz * b, a.w * b}; }
};

inline Lanes2 splat(const Vec2f& value) {
    return {splat(value.x), splat(value.y)};
}

inline Lanes3 splat(const Vec3f& value) {
    return {splat(value.x), splat(value.y), splat(value.z)};
}

inline Lanes4 splat(const Vec4f& value) {
    return {splat(Vec3f(value)), splat(value.w)};
}

/// Towards zero, for numbers that an Int4 can hold.
inline Lanes2 truncated(const Lanes2& value) {
    return {floats(truncated(value.x)), floats(truncated(value.y))};
}

inline Lanes3 grey(Float4 value) {
    return {value, value, value};
}

/// `vector(lane)`, a Vec2f, Vec3f or Vec4f, for each lane.
template <class Vector>
auto gathered(const Vector& vector) {
    const auto &a = vector(0), &b = vector(1), &c = vector(2), &d = vector(3);
    const auto axis = [&](int index) { return Float4{a[index], b[index], c[index], d[index]}; };
    if constexpr (sizeof a == sizeof(Vec2f))
        return Lanes2{axis(0), axis(1)};
    else if constexpr (sizeof a == sizeof(Vec3f))
        return Lanes3{axis(0), axis(1), axis(2)};
    else
        return Lanes4{{axis(0), axis(1), axis(2)}, axis(3)};
}

template <class Lanes>
Lanes mix(const Lanes& from, const Lanes& to, Float4 share) {
    return from + (to - from) * share;
}

inline Lanes2 select(Int4 mask, const Lanes2& yes, const Lanes2& no) {
    return {mask ? yes.x : no.x, mask ? yes.y : no.y};
}

inline Lanes3 select(Int4 mask, const Lanes3& yes, const Lanes3& no) {
    return {mask ? yes.x : no.x, mask ? yes.y : no.y, mask ? yes.z : no.z};
}

inline Lanes3 atMost(const Lanes3& value, float limit) {
    return {min4(value.x, splat(limit)), min4(value.y, splat(limit)), min4(value.z, splat(limit))};
}

inline Float4 largest(const Lanes3& value) {
    return max4(value.x, max4(value.y, value.z));
}

inline Float4 dot(const Lanes2& a, const Lanes2& b) {
    return a.x * b.x + a.y * b.y;
}

inline Float4 dot(const Lanes3& a, const Lanes3& b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

inline Lanes3 cross(const Lanes3& a, const Lanes3& b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/// `vector` at unit length, or `otherwise` if it has no direction.
inline Lanes3 unitOr(const Lanes3& vector, const Lanes3& otherwise) {
    const Float4 squared = dot(vector, vector);
    const Int4 sound = (squared > 0) & (squared < std::numeric_limits<float>::max());
    const Lanes3 unit = vector * (1 / sqrt4(squared));
    return all(sound) ? unit : select(sound, unit, otherwise);
}

/// A GLM matrix of floats times each lane's vector.
template <class Matrix>
Lanes3 transformed(const Matrix& matrix, const Lanes3& vector) {
    return splat(matrix[0]) * vector.x + splat(matrix[1]) * vector.y + splat(matrix[2]) * vector.z;
}

} // namespace scene::render
