#pragma once

#include "libscene/core/scene.h"
#include "libscene/picture/picture.h"

#include <array>

namespace scene::phong {

/// What an export works into a picture, since in most readers a map replaces its factor and cannot share its channels.
struct Baking {
    /// For linear red, green, blue and alpha.
    std::array<double, 4> factors{1, 1, 1, 1};
    /// The channel to make an opaque, grey picture of. Its values are linear, where colours are sRGB.
    std::optional<int> channel;
    /// Alpha becomes 0 below this, and otherwise 1.
    std::optional<double> cutoff;
    ImageId image;

    static Baking tint(const Vec4& color) { return {{color.r, color.g, color.b, color.a}}; }
    static Baking grey(int channel, double factor) { return {{factor, factor, factor, 1}, channel}; }
    auto operator<=>(const Baking&) const = default;
};

/// Returns whether a pixel changed.
bool bake(Picture& picture, const Baking& baking);

} // namespace scene::phong
