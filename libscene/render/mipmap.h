#pragma once

#include "libscene/picture/color.h"
#include "libscene/query/image_uses.h"

namespace scene::render {

/// A pixel's footprint in a texture: its coordinates, and their screen-space derivatives.
struct Footprint {
    Lanes2 uv;
    Lanes2 ddx;
    Lanes2 ddy;
};

/// How a texture is read: the part of a Sampler that drawing needs.
struct Filtering {
    Filter magnify = Filter::unspecified;
    Filter minify = Filter::unspecified;
    Wrap wrapS = Wrap::repeat;
    Wrap wrapT = Wrap::repeat;
    bool operator==(const Filtering&) const = default;
};

/// A picture at every power-of-two reduction. Colours are filtered as linear light.
class Mipmap {
public:
    Mipmap(Picture picture, ColorSpace colorSpace);

    /// Linear, from 0 to 1. Colours are filtered anisotropically, unless `filtering` asks for something coarser than
    /// trilinear.
    Lanes4 sample(const Footprint& footprint, const Filtering& filtering) const;

private:
    Lanes4 inLevel(Int4 level, const Lanes2& at, const Filtering& filtering, Int4 nearest) const;
    Lanes4 betweenLevels(Float4 level, const Lanes2& at, const Filtering& filtering) const;

    std::vector<Picture> levels_;
    ColorSpace colorSpace_;
    const Srgb* srgb_ = &Srgb::tables();
};

} // namespace scene::render
