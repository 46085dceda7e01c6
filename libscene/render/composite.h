#pragma once

#include "libscene/render/shading.h"

namespace scene::render {

/// What shows where the scene does not, in linear light.
struct Background {
    /// Not multiplied by its alpha. Glass shows the colour whatever the alpha.
    Vec4f color;
    /// If set, how much to darken it at a place given as a fraction of the picture's width and height.
    std::function<float(const Vec2f&)> shadow;
};

/// A pixel of the background alone.
Pixel plainBackground(const Vec4f& color);

using Shader = std::function<ShadedColor(const Fragments&)>;

/// Draws an antialiased picture, calling `shader` once in each pixel for each element that shows there. Layers are put
/// in order pixel by pixel, so blending is right even where surfaces cross. Sets only `coveredPixels` of the stats.
Rendering composite(std::span<const Draw> draws, const Projection& projection, uint32_t samples, const Shader& shader,
                    const Background& background);

} // namespace scene::render
