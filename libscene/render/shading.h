#pragma once

#include "libscene/render/occlusion.h"

namespace scene::render {

/// What one spot adds to the picture, in linear display light.
struct Shade {
    /// Already multiplied by its alpha.
    Vec3f color{0};
    /// The share of what lies behind that shows through, by colour. The fourth is the share of the background that is
    /// left uncovered, which for glass is none.
    Vec4f passes{0};
};

/// The colour pass's one shader.
struct Shading {
    const RenderOptions& options;
    Projection projection;
    Surroundings surroundings;
    std::span<const Lamp> lamps;
    /// Null if no rays are cast.
    const Occlusion* occlusion = nullptr;
    /// The picture without its glass. It must be set if any look `bendsLight`.
    const Mipmap* backdrop = nullptr;

    /// An alpha mask is taken as passed.
    Shade shade(const Spot& spot) const;

private:
    Vec3f radiance(const Spot& spot, const Reflection& reflection) const;
    Vec3f displayed(const Vec3f& radiance, const Vec3f& transmitted) const;
    Shade throughGlass(const Spot& spot, const Finish& finish, Vec3f transmitted) const;
};

/// Whether what is seen through it is blurred or displaced.
bool bendsLight(const Look& look);

/// Grey that shows the form, with dark lines along the element's edges.
Shade wireframeShade(const Spot& spot, float lineWidth);

} // namespace scene::render
