#pragma once

#include "libscene/render/draw_list.h"
#include "libscene/render/edges.h"

// From the eye's space to the picture's. A point of the picture is a Float4: x and y in pixels from the top left, its
// reversed Z, and 1. Reversed Z grows towards the eye and is linear across a flat triangle. Before the perspective
// division, all four are multiplied by the last.
namespace scene::render {

/// In pixels. Lines are half as thick as points.
float pointRadius(PixelSize size);

/// The same view with at most `longest` pixels each way.
View reduced(View view, uint32_t longest);

class Projection {
public:
    explicit Projection(const View& view);

    PixelSize size() const { return size_; }
    bool orthographic() const { return orthographic_; }
    /// The reversed Z of the view's far end.
    float farthest() const { return farthest_; }

    Float4 ofVector(const Vec3f& vector) const {
        return columns_[0] * vector.x + columns_[1] * vector.y + columns_[2] * vector.z;
    }
    Float4 ofPoint(const Vec3f& point) const { return ofVector(point) + columns_[3]; }
    Lanes2 pixelOf(const Lanes3& point) const {
        return Lanes2{point.x, point.y} * splat(1.0F / step_) * (orthographic_ ? splat(1) : -1 / point.z) +
               splat(centre_);
    }

    /// The eye-space x and y that a pixel shows: one metre ahead, unless the view is orthographic.
    Lanes2 offsetAt(const Lanes2& pixel) const { return (pixel - splat(centre_)) * splat(step_); }
    /// How that changes from one pixel to the next.
    Vec2f pixelStep() const { return step_; }
    /// The metres that one pixel spans at a point.
    float pixelSpan(const Vec3f& point) const { return step_.x * (orthographic_ ? 1 : -point.z); }

    /// Whether all between two divided points is past the near plane, and close enough to the picture for floats.
    bool safe(Float4 low, Float4 high) const { return all((low > low_) & (high <= high_)); }

    /// A convex outline of divided points.
    struct Polygon {
        std::array<Float4, 9> corners;
        size_t count = 0;
    };
    /// The safe part of an undivided point, line or triangle. A point or line comes back as a rectangle.
    Polygon outline(std::span<const Float4> corners) const;

private:
    Polygon thickened(Float4 from, Float4 to, float radius) const;

    PixelSize size_;
    bool orthographic_;
    Vec2f step_;
    Vec2f centre_;
    float farthest_;
    std::array<Float4, 4> columns_{};
    Float4 low_{};
    Float4 high_{};
};

/// Corners in the picture that run clockwise as it is seen, and the box around them.
struct ScreenTriangle {
    Float4 a;
    Float4 b;
    Float4 c;
    Float4 low;
    Float4 high;
};

/// Turns one draw's points, lines and triangles into triangles in the picture.
class Projector {
public:
    Projector(const Projection& projection, const Draw& draw);

    Float4 undivided(const Vec3f& position) const {
        const Vec3f local = position - origin_;
        return (columns_[0] * local.x + columns_[1] * local.y) + (columns_[2] * local.z + columns_[3]);
    }
    Float4 divided(const Vec3f& position) const {
        const Float4 point = undivided(position);
        return point / point[3];
    }

    /// Projects every vertex once, into `store`, for the calls below to use. It pays if most are needed. False, and of
    /// no effect, unless all are safe.
    bool projectAll(std::vector<Float4>& store);

    /// Puts at the start of `kept` those of as many triangles that may cover a sample, and returns how many.
    /// Needs `projectAll`.
    size_t cull(uint32_t first, std::span<uint32_t> kept, const SampleGrid& grid) const;

    /// One to four of the shape's triangles, of which the last fills the lanes that are left. Sets `safe`.
    Triangles projectFour(std::span<const uint32_t> some, bool& safe) const {
        const auto element = [&](size_t lane) -> size_t { return some[std::min(lane, some.size() - 1)]; };
        const std::array elements{element(0), element(1), element(2), element(3)};
        safe = true;
        if (projected_ != nullptr)
            return trianglesOf(elements, [&](uint32_t vertex) { return projected_[vertex]; });
        return trianglesOf(elements, [&](uint32_t vertex) {
            const Float4 point = divided(shape_.positions[vertex]);
            safe &= projection_.safe(point, point);
            return point;
        });
    }

    /// Whether a triangle with this signed area is drawn, for one or for each lane.
    template <class Area>
    auto keeps(Area area) const {
        return (keptWinding_ == 0 ? area > 0 ? area : -area : area * keptWinding_) > 0;
    }

    /// Calls `emit` with each ScreenTriangle of one element: none if it is turned away or cut off.
    template <class Emit>
    void project(size_t element, const Emit& emit) const {
        if (shape_.topology == Topology::triangles) {
            const auto corner = [&, vertices = &shape_.indices[3 * element]](size_t which) {
                return projected_ != nullptr ? projected_[vertices[which]] : divided(shape_.positions[vertices[which]]);
            };
            const ScreenTriangle triangle = boxed(corner(0), corner(1), corner(2));
            if (projection_.safe(triangle.low, triangle.high))
                return emitFacing(triangle, emit);
        }
        const Projection::Polygon polygon = outline(element);
        for (size_t last = 2; last < polygon.count; ++last)
            emitFacing(boxed(polygon.corners[0], polygon.corners[last - 1], polygon.corners[last]), emit);
    }

private:
    static ScreenTriangle boxed(Float4 a, Float4 b, Float4 c) {
        return {a, b, c, min4(a, min4(b, c)), max4(a, max4(b, c))};
    }

    /// Twice the area: positive if the corners run clockwise.
    static float areaOf(const ScreenTriangle& triangle) {
        const Float4 first = triangle.b - triangle.a;
        const Float4 second = triangle.c - triangle.a;
        return first[0] * second[1] - first[1] * second[0];
    }

    template <class Point>
    Triangles trianglesOf(const std::array<size_t, laneCount>& elements, const Point& point) const {
        const auto corner = [&](size_t which) {
            const auto of = [&](size_t lane) { return point(shape_.indices[3 * elements[lane] + which]); };
            const auto axes = transposed(of(0), of(1), of(2), of(3));
            return Lanes3{axes[0], axes[1], axes[2]};
        };
        return {corner(0), corner(1), corner(2)};
    }

    template <class Emit>
    void emitFacing(const ScreenTriangle& triangle, const Emit& emit) const {
        if (const float area = areaOf(triangle); keeps(area))
            emit(area > 0 ? triangle : ScreenTriangle{triangle.a, triangle.c, triangle.b, triangle.low, triangle.high});
    }

    Projection::Polygon outline(size_t element) const;

    const Projection& projection_;
    const Shape& shape_;
    Vec3f origin_;
    std::array<Float4, 4> columns_;
    /// The sign of the areas that face the eye, or zero for both.
    float keptWinding_;
    const Float4* projected_ = nullptr;
};

} // namespace scene::render
