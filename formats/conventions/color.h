#pragma once

#include "libscene/base/math.h"

// Between the sRGB colours of most formats and glTF's linear ones. Alpha is linear in both.
namespace scene {

inline Vec4 linearColor(const Vec4& srgb) {
    return {linearFromSrgb(srgb.r), linearFromSrgb(srgb.g), linearFromSrgb(srgb.b), srgb.a};
}

/// For colours that a file may state outside of 0 to 1.
inline Vec4 clampedLinearColor(const Vec4& srgb) {
    return linearColor(glm::clamp(srgb, 0.0, 1.0));
}

inline Vec4 srgbColor(const Vec4& linear) {
    return {srgbFromLinear(linear.r), srgbFromLinear(linear.g), srgbFromLinear(linear.b), linear.a};
}

} // namespace scene
