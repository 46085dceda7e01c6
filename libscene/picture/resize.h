#pragma once

#include "libscene/picture/picture.h"

namespace scene {

/// The next level of a mipmap: the means of 2 by 2 pixels. With `isSrgb`, colours are averaged as linear light.
Picture halved(const Picture& source, bool isSrgb);

/// Keeps one pixel of each block, from a place that varies so that stripes and checks keep their average.
Picture subsampled(Picture picture, uint32_t longestSide);

} // namespace scene
