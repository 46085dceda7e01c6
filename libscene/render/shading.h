#pragma once

#include "libscene/render/occlusion.h"
#include "libscene/render/reflection.h"

namespace scene::render {

/// What spots add to the picture, in linear display light.
struct Shade {
    /// Already multiplied by its alpha.
    Lanes3 color;
    /// The share of what lies behind that shows through, by colour. The fourth is the share of the background that is
    /// left uncovered, which for glass is none.
    Lanes4 passes;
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
    Shade shade(const Spots& spots) const;

private:
    Lanes3 radiance(const Spots& spots, const Reflection& reflection) const;
    Lanes3 displayed(const Lanes3& radiance, const Lanes3& transmitted) const;
    Shade throughGlass(const Spots& spots, const Finish& finish, const Lanes3& transmitted) const;
};

/// Whether what is seen through it is blurred or displaced.
bool bendsLight(const Look& look);

/// Grey that shows the form, with dark lines along each element's edges.
Shade wireframeShade(const Spots& spots, float lineWidth);

} // namespace scene::render
