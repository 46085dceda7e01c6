#pragma once

#include "libscene/picture/picture.h"

namespace scene {

/// About the least difference that people notice, in the units of `Comparison::difference`.
inline constexpr double noticeableDifference = 0.02;

struct Comparison {
    /// The greatest difference anywhere, from 0 for none to 1 for that between black and white.
    double difference = 0;
    /// The pixels at which it is above the threshold.
    size_t differingPixels = 0;
    /// The reference, faded, with those pixels in red.
    Picture marked;
};

/// Compares two pictures as the eye does: by distance in the Oklab colour space, with alpha as a fourth axis, after
/// each pixel is averaged with its eight neighbours. So a small missing part counts in full, and a stray pixel for a
/// ninth. Against a reference of another size, every pixel differs in full.
Comparison comparePictures(const Picture& picture, const Picture& reference, double threshold);

} // namespace scene
