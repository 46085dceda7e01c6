#pragma once

#include "libscene/core/material.h"
#include "libscene/render/color.h"

namespace scene::render {

/// A place in a texture, and how it moves from one pixel to the next across and down.
struct Footprint {
    Vec2f at{0};
    Vec2f across{0};
    Vec2f down{0};
};

/// How a texture is read: the part of a Sampler that drawing needs.
struct Filtering {
    Filter magnify = Filter::unspecified;
    Filter minify = Filter::unspecified;
    Wrap wrapS = Wrap::repeat;
    Wrap wrapT = Wrap::repeat;
    bool operator==(const Filtering&) const = default;
};

/// Whether red, green and blue are an sRGB colour or plain numbers. Alpha is always plain.
enum class Encoding : uint8_t { plain, srgb };

/// A picture at every power-of-two reduction. Colours are filtered as linear light.
class Mipmap {
public:
    Mipmap(Picture picture, Encoding encoding);

    /// Linear, from 0 to 1. Colours are filtered anisotropically, unless `filtering` asks for something coarser than
    /// trilinear.
    Vec4f sample(const Footprint& footprint, const Filtering& filtering) const;

private:
    struct Sum;
    void addLevel(Sum& sum, size_t level, Vec2f at, const Filtering& filtering, bool nearest, float weight) const;
    void addPoint(Sum& sum, float level, Vec2f at, const Filtering& filtering, float weight) const;

    std::vector<Picture> levels_;
    Encoding encoding_;
    const Srgb* srgb_ = &Srgb::tables();
};

} // namespace scene::render
