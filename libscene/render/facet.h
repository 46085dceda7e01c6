#pragma once

#include "libscene/render/projection.h"

namespace scene::render {

class Facet;

/// The numbers of an element's three vertices. A line's or a point's last one is repeated.
using Corners = std::array<uint32_t, 3>;
Corners cornersOf(const Shape& shape, size_t element);

/// A place in an element: the shares of its second and third corner, and how they change from pixel to pixel.
struct Place {
    Corners corners{};
    Vec2f shares{0};
    Vec2f across{0};
    Vec2f down{0};

    template <class T>
    T blend(const T& a, const T& b, const T& c) const {
        return a + (b - a) * shares.x + (c - a) * shares.y;
    }
    template <class T>
    T blend(const Array<T>& values) const {
        return blend(values[corners[0]], values[corners[1]], values[corners[2]]);
    }
    /// Zero if there are no `texCoords`.
    Footprint footprint(const Array<Vec2f>& texCoords) const;
};

/// A place that the eye sees. Vectors are in the eye's space.
struct Spot : Place {
    const Facet* facet = nullptr;
    Vec3f position{0};
    /// Unit vectors. The normal is the vertices', without any texture, on the side that is seen.
    Vec3f towardsEye{0};
    Vec3f normal{0};
};

/// The two directions in a surface that a normal texture's red and green stand for.
struct Tangents {
    Vec3f right;
    Vec3f up;
};

/// One point, line or triangle of a draw, set up for shading many pixels.
class Facet {
public:
    /// Both must outlive this.
    Facet(const Projection& projection, const Draw& draw, size_t element);

    const Draw& draw() const { return *draw_; }
    /// False for a point or line without normals, which glTF shows unlit.
    bool takesLight() const { return smooth_ || draw_->shape->topology == Topology::triangles; }
    /// The unit normal of the element itself, on the side that is seen.
    const Vec3f& flatNormal() const { return flatNormal_; }

    /// `pixel` is from the picture's top left corner. One outside the element gives a place on its edge.
    Place placeAt(const Vec2f& pixel) const;
    Spot spotAt(const Vec2f& pixel) const;
    /// Whether `pixel` lies in the element or on its edge.
    bool holds(const Vec2f& pixel) const;

    /// The vertices' tangents, or else those that follow `footprint`.
    Tangents tangentsAt(const Spot& spot, const Footprint& footprint) const;
    /// Where the curved surface that the normals describe passes over a spot. Shadow rays start there, or else the flat
    /// triangles would shadow one another.
    Vec3f liftedPosition(const Spot& spot) const;

private:
    void setPlanes();
    void setNormals();

    const Projection* projection_;
    const Draw* draw_;
    Corners corners_;
    std::array<Vec3f, 3> positions_{};
    std::array<Vec3f, 3> normals_{};
    Vec3f flatNormal_{0};
    /// A pixel's offset, with a 1 added, times these gives the shares of the second and third corner and their divisor.
    Vec3f second_{0};
    Vec3f third_{0};
    Vec3f divisor_{0, 0, 1};
    bool smooth_;
    bool fromBehind_ = false;
};

/// `vector` at unit length, or `otherwise` if it has no direction.
inline Vec3f unitOr(const Vec3f& vector, const Vec3f& otherwise) {
    const float squared = glm::dot(vector, vector);
    return squared > 0 && squared < std::numeric_limits<float>::max() ? vector * (1 / std::sqrt(squared)) : otherwise;
}

} // namespace scene::render
