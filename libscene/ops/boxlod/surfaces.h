#pragma once

#include "libscene/picture/picture.h"
#include "libscene/query/geometry.h"

namespace scene::boxlod {

/// How some surface looks from afar. The values are sums, weighted by the area that shows.
struct Appearance {
    Vec3f color{0};
    Vec3f emissive{0};
    float metallic = 0;
    float roughness = 0;
    float unlit = 0;
    float weight = 0;

    void add(const Appearance& other, float times = 1);
    /// With a weight of 1, unless it has none.
    Appearance average() const;
};

/// What boxes need to know about a shape, in its own space.
struct Surface {
    /// The area, split by the axis that it faces.
    Vec3 areas{0};
    /// Points on it. Any first few of them are spread evenly by area.
    std::vector<Vec3f> samples;

    /// Exact for a uniform scale, and for faces along the axes.
    double area(const Mat4& worldFromShape) const;
};

/// Surveys each distinct shape and each distinct part once, on all cores.
class Surfaces {
public:
    /// Textures count if there is a decoder. One that cannot be read adds a note.
    Surfaces(const Scene& scene, std::span<const Part* const> parts, const ImageDecoder& decode, Notes& notes);

    const Surface& surface(const Part& part) const { return surfaces_.at(part.shape); }
    /// For a unit of area.
    const Appearance& appearance(const Part& part) const { return appearances_.at(&part); }

private:
    std::unordered_map<const Shape*, Surface> surfaces_;
    std::unordered_map<const Part*, Appearance> appearances_;
};

} // namespace scene::boxlod
