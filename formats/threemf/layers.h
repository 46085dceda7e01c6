#pragma once

#include "libscene/base/math.h"
#include "libscene/picture/picture.h"

#include <span>
#include <vector>

// The arithmetic of <multiproperties>. Colours are linear, and not multiplied by their alpha.
namespace scene::threemf {

struct Layer {
    Vec4 color{1};
    /// Or else it mixes with what lies below, by its alpha.
    bool multiplies = false;
    /// If set, it gives the colour.
    const Picture* picture = nullptr;
    /// Along u and v: whether the picture is clear outside of 0 to 1.
    glm::bvec2 ends{false};
};

/// With `onMaterial`, the others are blended by themselves, and then laid over the first.
Vec4 blended(std::span<const Layer> layers, bool onMaterial);

/// The blend at each pixel of the largest picture. Along the axes of `border`, a pixel is added at both ends that
/// shows what lies outside.
Picture flattened(std::vector<Layer> layers, bool onMaterial, glm::bvec2 border);

/// The size of the largest picture.
PixelSize extentOf(std::span<const Layer> layers);

} // namespace scene::threemf
