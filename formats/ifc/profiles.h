#pragma once

#include "formats/ifc/curves.h"

namespace scene::ifc {

/// What is swept to make a solid, in the XY plane.
struct Profile {
    std::vector<Region> regions;
    /// Whether each region is one line with two ends.
    bool open = false;
};

Profile profileOf(const Value& profile, const Units& units);

/// Around the origin.
Loop ellipse(const Vec2& radii, const Units& units);
Loop rectangle(const Vec2& half, double radius, const Units& units);

} // namespace scene::ifc
