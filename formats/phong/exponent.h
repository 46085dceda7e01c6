#pragma once

#include <algorithm>
#include <cmath>

// Between a Blinn-Phong exponent and the roughness whose highlight is as wide.
namespace scene {

inline double roughnessFromExponent(double exponent) {
    return std::pow(2 / (std::max(0.0, exponent) + 2), 0.25);
}

/// At most 1000, where MTL files end.
inline double exponentFromRoughness(double roughness) {
    return std::clamp(2 / std::pow(roughness, 4) - 2, 0.0, 1000.0);
}

} // namespace scene
