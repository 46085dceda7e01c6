#pragma once

#include "libscene/base/lanes.h"
#include "libscene/picture/picture.h"

namespace scene::render {

/// A whole pixel in each lane.
using Pixel4 = uint32_t __attribute__((vector_size(16)));

/// Between 8-bit sRGB and linear light, by table. Every byte comes back as it was.
class Srgb {
public:
    static const Srgb& tables();

    float linear(uint8_t value) const { return linear_[value]; }
    /// From linear light and a plain alpha.
    Pixel pixel(Float4 color) const {
        const Int4 step = truncated(saturate(color) * Float4{steps, steps, steps, UINT8_MAX} + 0.5F);
        const auto encoded = [&](size_t channel) { return encoded_[static_cast<size_t>(step[channel])]; };
        return {encoded(0), encoded(1), encoded(2), step[3]};
    }

private:
    Srgb();

    static constexpr uint32_t steps = 16384;
    std::array<float, 256> linear_{};
    std::array<uint8_t, steps + 1> encoded_{};
};

/// An opaque pixel that holds three numbers from 0 to 1, without any curve.
inline Pixel plainPixel(const Vec3f& shares) {
    const Int4 bytes = truncated(saturate(Float4{shares.x, shares.y, shares.z, 1}) * UINT8_MAX + 0.5F);
    return {bytes[0], bytes[1], bytes[2], bytes[3]};
}

/// The reflection of a common dielectric, which Khronos PBR Neutral takes off so that base colours come out true.
inline constexpr float neutralToe = 0.04F;

/// Khronos PBR Neutral: from scene light to display light, both linear.
inline Lanes3 neutralToneMap(const Lanes3& light) {
    constexpr float knee = 0.8F - neutralToe;
    constexpr float desaturation = 0.15F;
    const Float4 least = min4(min4(light.x, light.y), min4(light.z, splat(2 * neutralToe)));
    const Lanes3 color = light + (least * least * (0.25F / neutralToe) - least);
    const Float4 peak = largest(color);
    if (!any(peak > knee))
        return color;
    const Float4 compressed = 1 - (1 - knee) * (1 - knee) / (peak + (1 - 2 * knee));
    const Float4 kept = 1 / (desaturation * (peak - compressed) + 1);
    return select(peak > knee, color * (compressed / peak * kept) + compressed * (1 - kept), color);
}

} // namespace scene::render
