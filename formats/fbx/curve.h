#pragma once

#include "formats/fbx/records.h"

namespace scene::fbx {

inline constexpr double ticksPerSecond = 46'186'158'000;

/// One number over time, in seconds. Before its first key and after its last, it holds that key.
class Curve {
public:
    /// From an AnimationCurve. Throws Error if its keys are not finite, or out of order.
    explicit Curve(const Record& record);

    bool empty() const { return keys_.empty(); }
    double first() const { return keys_.front().time; }
    double last() const { return keys_.back().time; }
    double at(double time) const;

    /// Adds the times between which straight lines can stand for the curve: its keys, the moment before a jump, and
    /// each multiple of `frame` where it bends. With `everyFrame`, also where it is straight but not level.
    void addSampleTimes(double frame, bool everyFrame, std::vector<double>& times) const;

private:
    /// How a key leads to the next.
    enum class Way : uint8_t { holds, jumps, straight, cubic };

    /// A Bezier handle: its slope, and the share of its segment that it reaches.
    struct Handle {
        double slope = 0;
        double reach = 1.0 / 3;
    };

    struct Key {
        double time = 0;
        double value = 0;
        Way way = Way::straight;
        Handle in;
        Handle out;
    };

    void readShapes(const Record& record);
    void readShape(size_t index, uint32_t flags, const double* data);
    double automaticSlope(size_t index, uint32_t flags) const;

    std::vector<Key> keys_;
};

} // namespace scene::fbx
