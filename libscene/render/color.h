#pragma once

#include "libscene/core/math.h"
#include "libscene/render/lanes.h"
#include "libscene/render/picture.h"

#include <algorithm>
#include <array>

namespace scene::render {

/// Between 8-bit sRGB and linear light, by table. Every byte comes back as it was.
class Srgb {
public:
    static const Srgb& tables();

    float linear(uint8_t value) const { return linear_[value]; }
    uint8_t encode(float light) const { return encoded_[nearest(saturate(light) * steps)]; }

    /// Linear light, multiplied by alpha.
    Vec4f premultiplied(const Pixel& pixel) const;
    /// The reverse.
    Pixel pixel(const Vec4f& premultiplied) const {
        const uint8_t alpha = byteOf(premultiplied.a);
        const Vec3f color = alpha > 0 ? Vec3f(premultiplied) * (1 / premultiplied.a) : Vec3f(0);
        return {encode(color.r), encode(color.g), encode(color.b), alpha};
    }

    /// A plain share of 255, without any curve.
    static uint8_t byteOf(float share) { return static_cast<uint8_t>(nearest(saturate(share) * UINT8_MAX)); }

private:
    Srgb();
    // NOLINTNEXTLINE(bugprone-incorrect-roundings): never negative, and lround is a call into libm.
    static uint32_t nearest(float value) { return static_cast<uint32_t>(value + 0.5F); }

    static constexpr uint32_t steps = 16384;
    std::array<float, 256> linear_{};
    std::array<uint8_t, steps + 1> encoded_{};
};

inline float largest(const Vec3f& color) {
    return std::max(color.r, std::max(color.g, color.b));
}

/// The reflection of a common dielectric, which Khronos PBR Neutral takes off so that base colours come out true.
inline constexpr float neutralToe = 0.04F;

/// Khronos PBR Neutral: from scene light to display light, both linear.
inline Vec3f neutralToneMap(Vec3f color) {
    constexpr float knee = 0.8F - neutralToe;
    constexpr float desaturation = 0.15F;
    const float least = std::min(color.r, std::min(color.g, color.b));
    color -= least < 2 * neutralToe ? least - least * least / (4 * neutralToe) : neutralToe;
    const float peak = largest(color);
    if (peak <= knee)
        return color;
    const float compressed = 1 - (1 - knee) * (1 - knee) / (peak + 1 - 2 * knee);
    const float kept = 1 / (desaturation * (peak - compressed) + 1);
    return color * (compressed / peak * kept) + compressed * (1 - kept);
}

} // namespace scene::render
