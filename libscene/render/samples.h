#pragma once

#include "libscene/base/lanes.h"
#include "libscene/base/math.h"

#include <vector>

namespace scene::render {

/// One bit for each sample of a pixel.
using SampleMask = uint64_t;

/// Where in a pixel visibility is tested. No two samples share a row or a column: one is the centre, and four are the
/// usual rotated grid.
class SamplePattern {
public:
    /// From 1 to 64.
    explicit SamplePattern(size_t count);

    size_t count() const { return count_; }
    SampleMask all() const { return ~SampleMask{0} >> (64 - count_); }
    /// The samples in fours, from a pixel's top left corner. Unused lanes are not numbers, so that nothing covers them.
    const std::vector<Lanes2>& groups() const { return groups_; }

    /// The middle of some samples, and their fraction of the pixel.
    struct Patch {
        Vec2f centre{0.5F};
        float fraction = 1;
    };
    Patch patch(SampleMask samples) const {
        if (samples == all())
            return {};
        return samples < firstPatches_.size() ? firstPatches_[samples] : partialPatch(samples);
    }

private:
    Patch partialPatch(SampleMask samples) const;

    size_t count_;
    std::vector<Lanes2> groups_;
    /// By mask, for the first group, which is usually the only one.
    std::array<Patch, size_t{1} << laneCount> firstPatches_;
};

/// The fraction of `index` times the golden ratio: any run of these is spread evenly between 0 and 1.
inline float goldenFraction(size_t index) {
    return static_cast<float>(static_cast<uint32_t>(index * 0x9E3779B9U) >> 8U) / (1U << 24U);
}

/// One of `count` unit directions that cover the sphere evenly, from +Z to -Z. The first half have a positive z.
Vec3f sphereDirection(size_t index, size_t count);

} // namespace scene::render
