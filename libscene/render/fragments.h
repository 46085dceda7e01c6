#pragma once

#include "libscene/render/projection.h"

// From a pixel and the point, line or triangle that it shows to the values there. Each lane holds one such fragment,
// and all of them lie on one draw.
namespace scene::render {

/// Interpolates vertex attributes at points of a shape's elements.
struct Interpolator {
    /// Starts at each element's first corner.
    Interpolator(const Shape& shape, Int4 elements);

    /// An attribute's values at one of the three corners. A line's or a point's last one is repeated.
    template <class T>
    auto atCorner(const Array<T>& values, size_t corner) const {
        return gathered([&](size_t lane) -> const T& { return values[vertices[lane][corner]]; });
    }
    template <class Lanes>
    Lanes interpolate(const Lanes& a, const Lanes& b, const Lanes& c) const {
        return a + (b - a) * barycentrics.x + (c - a) * barycentrics.y;
    }
    template <class T>
    auto interpolate(const Array<T>& values) const {
        return interpolate(atCorner(values, 0), atCorner(values, 1), atCorner(values, 2));
    }
    /// Zero if there are no `texCoords`.
    Footprint footprint(const Array<Vec2f>& texCoords) const;

    std::array<std::array<uint32_t, 3>, laneCount> vertices{};
    /// Those of the second and third corner, and their screen-space derivatives: from one pixel to the next.
    Lanes2 barycentrics;
    Lanes2 ddx;
    Lanes2 ddy;
};

/// The two directions in a surface that a normal texture's red and green stand for.
struct TangentFrame {
    Lanes3 tangent;
    Lanes3 bitangent;
};

/// Points that the eye sees. Vectors are in the eye's space.
class Fragments : public Interpolator {
public:
    /// At `pixels`, from the picture's top left corner, or at `otherwise` where those miss their elements.
    Fragments(const Projection& projection, const Draw& drawn, Int4 elements, const Lanes2& pixels,
              const Lanes2& otherwise);

    /// False for points and lines without normals, which glTF shows unlit.
    bool takesLight() const { return !draw.shape->normals.empty() || draw.shape->topology == Topology::triangles; }
    /// The unit normal of the element itself, on the side that is seen.
    Lanes3 flatNormal() const;
    /// The vertices' tangents, or else those that follow `footprint`.
    TangentFrame tangentFrame(const Footprint& footprint) const;
    /// Where the curved surface that the normals describe passes over each fragment. Shadow rays start there, or else
    /// the flat triangles would shadow one another.
    Lanes3 liftedPosition() const;

    /// The same fragments some pixels further, but not past their elements' edges. Only the position changes.
    Fragments shifted(const Vec2f& pixels) const;

    const Draw& draw;
    Lanes3 position;
    /// Unit vectors. The normal is the vertices', without any texture, on the side that is seen.
    Lanes3 towardsEye;
    Lanes3 normal;

private:
    void locate(const Projection& projection, const Lanes2& pixels, const Lanes2& otherwise);
    void moveTo(const Lanes2& wanted);
    Lanes3 seenNormal(const Lanes3& stored) const;

    Lanes3 first_;
    Lanes3 toSecond_;
    Lanes3 toThird_;
    /// -1 where a double-sided triangle is seen from behind, and else 1.
    Float4 side_ = splat(1);
};

} // namespace scene::render
