#pragma once

#include "formats/dae/document.h"

namespace scene::dae {

/// A <sampler>: some numbers over time, in seconds.
class Curve {
public:
    /// Throws Error if its keys are not finite, or out of order.
    Curve(const Document& document, Element sampler);

    size_t width() const { return values_.width; }
    std::span<const double> times() const { return times_; }
    std::span<const double> values() const { return values_.values; }
    /// Whether every key holds until the next.
    bool steps() const { return steps_; }
    /// Whether it runs straight from key to key where it does not hold.
    bool straight() const { return straight_; }
    /// Writes as many of its values at `time` as fit.
    void at(double time, std::span<double> into) const;
    /// Adds the times between `start` and `end` at which it may turn a corner: its keys, their repetitions, and with
    /// `jumps` the moment before each jump.
    void addCorners(double start, double end, bool jumps, std::vector<double>& corners) const;

private:
    /// How a key leads to the next.
    enum class Segment : uint8_t { step, linear, bezier, hermite, cardinal, bSpline };
    /// How it goes on before its first key, or after its last.
    enum class Extrapolation : uint8_t { constant, gradient, cycle, cycleRelative, oscillate };

    void readSegments(const Document& document, Element sampler);
    double valueOf(ptrdiff_t key, size_t component) const;
    Vec2 handle(size_t key, size_t component, bool incoming) const;
    double between(size_t key, size_t component, double time) const;

    std::vector<double> times_;
    Source<double> values_, inTangents_, outTangents_;
    std::vector<Segment> segments_;
    Extrapolation before_ = Extrapolation::constant;
    Extrapolation after_ = Extrapolation::constant;
    bool steps_ = true;
    bool straight_ = true;
};

/// How long a jump takes at this time, where keys are joined by straight lines. Floats must tell its ends apart.
inline double instantAt(double time) {
    return glm::max(1e-4, std::abs(time) * 3e-7);
}

} // namespace scene::dae
