#pragma once

#include "libscene/render/bsdf.h"
#include "libscene/render/occlusion.h"

namespace scene::render {

/// What fragments add to the picture, in linear display light.
struct ShadedColor {
    /// Already multiplied by its alpha.
    Lanes3 color;
    /// The fraction of what lies behind that shows through, by colour. The fourth is the fraction of the background
    /// that is left uncovered, which for glass is none.
    Lanes4 transmittance;
};

/// The colour pass's one shader.
struct Shading {
    const RenderOptions& options;
    Projection projection;
    EnvironmentLight environment;
    std::span<const PunctualLight> lights;
    /// Null if no rays are cast.
    const Occlusion* occlusion = nullptr;
    /// The picture without its glass. It must be set if any material `refracts`.
    const Mipmap* backdrop = nullptr;

    /// An alpha mask is taken as passed.
    ShadedColor shade(const Fragments& fragments) const;

private:
    Lanes3 radiance(const Fragments& fragments, const Bsdf& bsdf) const;
    Lanes3 displayed(const Lanes3& radiance, const Lanes3& transmitted) const;
    ShadedColor throughGlass(const Fragments& fragments, const MaterialInputs& inputs, const Lanes3& transmitted) const;
};

/// Whether what is seen through it is blurred or displaced.
bool refracts(const ShadingMaterial& material);

/// Grey that shows the form, with dark lines along each element's edges.
ShadedColor wireframeShade(const Fragments& fragments, float lineWidth);

} // namespace scene::render
