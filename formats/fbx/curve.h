#pragma once

#include "formats/fbx/records.h"

namespace scene::fbx {

inline constexpr double ticksPerSecond = 46'186'158'000;

/// The part of a take that is played, and the length of its frames, in seconds.
struct Playback {
    double start;
    double stop;
    double frame;
};

/// One number over time, in seconds.
class Curve {
public:
    /// From an AnimationCurve. Throws Error if its keys are not finite, or out of order.
    explicit Curve(const Record& record);

    bool empty() const { return keys_.empty(); }
    double first() const { return keys_.front().time; }
    double last() const { return keys_.back().time; }
    double at(double time) const;

    /// Adds the times between which straight lines can stand for the curve: its keys, the moment before a jump, and
    /// each frame where it bends. With `everyFrame`, also where it is straight but not level.
    void addSampleTimes(const Playback& playback, bool everyFrame, std::vector<double>& times) const;

private:
    /// How a key leads to the next.
    enum class Segment : uint8_t { step, stepNext, linear, cubic };

    /// A Bezier handle: its slope, and the share of its segment that it reaches.
    struct Handle {
        double slope = 0;
        double reach = 1.0 / 3;
    };

    struct Key {
        double time = 0;
        double value = 0;
        Segment segment = Segment::linear;
        Handle in;
        Handle out;
    };

    /// How the curve goes on before its first key, or after its last.
    struct Extrapolation {
        explicit Extrapolation(const Record& record);

        /// 'K' keeps the slope, 'R' repeats, 'M' repeats back and forth, and 'A' repeats from where it ended.
        char type = 0;
        /// Zero for a type that does not repeat.
        double repetitions = 0;
    };

    double betweenKeys(double time) const;
    double slopeAtEnd(bool early) const;
    void addKeyedTimes(double frame, bool everyFrame, std::vector<double>& times) const;
    void readShapes(const Record& record);
    void readShape(size_t index, uint32_t flags, const double* data);
    double automaticSlope(size_t index, uint32_t flags) const;

    std::vector<Key> keys_;
    Extrapolation before_;
    Extrapolation after_;
};

} // namespace scene::fbx
