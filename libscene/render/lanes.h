#pragma once

#include <cmath>
#include <cstdint>

// Four numbers at a time, in the vector registers that every 64-bit processor has. The width is fixed, so that a
// picture does not depend on the machine.
namespace scene::render {

using Float4 = float __attribute__((vector_size(16)));
/// Comparing two Float4 gives one: -1 where true and 0 where false.
using Int4 = int32_t __attribute__((vector_size(16)));

inline Float4 splat(float value) {
    return Float4{value, value, value, value};
}

inline Float4 min4(Float4 a, Float4 b) {
    return a < b ? a : b;
}

inline Float4 max4(Float4 a, Float4 b) {
    return a > b ? a : b;
}

inline Float4 sqrt4(Float4 value) {
    return Float4{std::sqrt(value[0]), std::sqrt(value[1]), std::sqrt(value[2]), std::sqrt(value[3])};
}

inline float sum4(Float4 value) {
    return (value[0] + value[2]) + (value[1] + value[3]);
}

/// One bit for each lane of a comparison.
inline unsigned bitsOf(Int4 mask) {
#ifdef __SSE2__
    return static_cast<unsigned>(__builtin_ia32_movmskps(__builtin_bit_cast(Float4, mask)));
#else
    return static_cast<unsigned>((mask[0] & 1) | (mask[1] & 2) | (mask[2] & 4) | (mask[3] & 8));
#endif
}

/// Between 0 and 1. What is not a number becomes 0.
inline float saturate(float value) {
    const float positive = value > 0 ? value : 0;
    return positive < 1 ? positive : 1;
}

} // namespace scene::render
