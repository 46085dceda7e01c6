#pragma once

#include "libscene/base/lanes.h"

namespace scene::render {

/// A triangle of the picture in each lane: the x, y and reversed Z of its corners.
struct Triangles {
    Lanes3 a;
    Lanes3 b;
    Lanes3 c;

    Lanes2 low() const { return {min4(a.x, min4(b.x, c.x)), min4(a.y, min4(b.y, c.y))}; }
    Lanes2 high() const { return {max4(a.x, max4(b.x, c.x)), max4(a.y, max4(b.y, c.y))}; }
    /// Twice the area: positive if the corners run clockwise.
    Float4 area() const { return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x); }
    Triangles clockwise() const {
        const Int4 already = area() > 0;
        return {a, select(already, b, c), select(already, c, b)};
    }
};

/// Tests a sample against a triangle in each lane. Each edge's function is computed from its two ends alone, so the
/// neighbour across it gets exactly the opposite value: no sample is lost between them, or taken by both.
class Edges {
public:
    explicit Edges(const Triangles& clockwise)
        : a_(clockwise.a), b_(clockwise.b), c_(clockwise.c),
          ties_{tieBreak(c_ - b_), tieBreak(a_ - c_), tieBreak(b_ - a_)} {}

    /// Unnormalised barycentrics: for each corner, the function of the edge that faces it.
    Lanes3 weights(const Lanes2& at) const {
        const auto edge = [&](const Lanes3& from, const Lanes3& to) {
            return (from.x - at.x) * (to.y - at.y) - (from.y - at.y) * (to.x - at.x);
        };
        return {edge(b_, c_), edge(c_, a_), edge(a_, b_)};
    }
    Int4 inside(const Lanes3& weights) const {
        return (weights.x > ties_[0]) & (weights.y > ties_[1]) & (weights.z > ties_[2]);
    }
    /// The first corner's reversed Z, and how much nearer the others are.
    Lanes3 slope() const { return {a_.z, b_.z - a_.z, c_.z - a_.z}; }

private:
    /// What an edge's function must exceed. A sample right on a top or left edge is inside.
    static Float4 tieBreak(const Lanes3& run) {
        const Int4 topOrLeft = (run.y < 0) | ((run.y == 0) & (run.x > 0));
        return topOrLeft ? splat(-std::numeric_limits<float>::min()) : Float4{};
    }

    Lanes3 a_;
    Lanes3 b_;
    Lanes3 c_;
    std::array<Float4, 3> ties_;
};

/// For a Lanes3 or a Vec3f.
template <class Three>
auto reversedZAt(const Three& weights, const Three& slope) {
    return slope.x + (weights.y * slope.y + weights.z * slope.z) / (weights.x + weights.y + weights.z);
}

/// The columns and rows on which the samples of a rectangle of pixels lie, numbered from its top left.
class SampleGrid {
public:
    /// With `density` lines each way in a pixel.
    SampleGrid(const Vec2f& corner, const Vec2f& size, float density)
        : corner_(splat(corner)), count_(splat(size * density)), density_(splat(density)), spacing_(1 / density_) {}

    const Lanes2& corner() const { return corner_; }
    /// The pixels from one line to the next.
    Float4 spacing() const { return spacing_; }

    /// Each way, the first of some lines, with a fraction still to drop, and the one past the last.
    struct Lines {
        Lanes2 first;
        Lanes2 end;

        Int4 cross() const { return (first.x < end.x) & (first.y < end.y); }
    };

    /// The lines that pass through each triangle's box.
    Lines through(const Triangles& triangles) const {
        constexpr float slack = 0.01F;
        const Lanes2 first = (triangles.low() - corner_) * density_ + splat(Vec2f(0.5F - slack));
        const Lanes2 end = (triangles.high() - corner_) * density_ + splat(Vec2f(0.5F + slack));
        return {{max4(first.x, Float4{}), max4(first.y, Float4{})},
                truncated(Lanes2{min4(end.x, count_.x), min4(end.y, count_.y)})};
    }

private:
    Lanes2 corner_;
    Lanes2 count_;
    Float4 density_;
    Float4 spacing_;
};

} // namespace scene::render
