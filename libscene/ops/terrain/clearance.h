#pragma once

#include "libscene/ops/terrain/ground.h"

#include <algorithm>

namespace scene {

/// How far above a terrain a surface must lie for a renderer, which works in floats, to tell the two apart.
class Clearance {
public:
    /// In metres.
    static constexpr double least = 0.02;

    /// `down` is of unit length.
    Clearance(const Terrain& terrain, const Vec3& down)
        : level_(1.0 - down * down), terrainSize_(glm::length(terrain.bounds().size())) {}

    /// False if the terrain is so small that `least` serves for anything on it.
    bool varies() const { return depthPrecision * terrainSize_ > least; }

    /// For a surface within a world box.
    double of(const Box& box) const {
        // Much further off than this the surface is a speck, or the whole terrain is in view.
        const double widestView = std::min(100 * glm::length(box.size() * level_), terrainSize_);
        // However close the view, the terrain's vertices are only as fine as floats are this far from its origin.
        const double reach = std::min(glm::length(glm::max(-box.min, box.max) * level_), terrainSize_);
        return std::max({least, depthPrecision * widestView, vertexPrecision * reach});
    }

private:
    /// About eight steps between floats, and one.
    static constexpr double depthPrecision = 1e-6;
    static constexpr double vertexPrecision = 1e-7;

    /// Takes the heights out of a box, so that laying it on the ground does not change its clearance.
    Vec3 level_;
    double terrainSize_;
};

} // namespace scene
