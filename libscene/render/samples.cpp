#include "libscene/render/samples.h"

#include <numbers>

namespace scene::render {

SamplePattern::SamplePattern(size_t count) : count_(count) {
    const Float4 unused = splat(std::numeric_limits<float>::quiet_NaN());
    groups_.resize((count + 3) / 4, {unused, unused});
    const auto middleOf = [&](size_t cell) { return (static_cast<float>(cell) + 0.5F) / static_cast<float>(count); };
    for (size_t sample = 0; sample < count; ++sample) {
        size_t row = 0;
        for (size_t other = 0; other < count; ++other)
            row += goldenFraction(other + 1) < goldenFraction(sample + 1) ? 1 : 0;
        groups_[sample / 4].x[sample % 4] = middleOf(sample);
        groups_[sample / 4].y[sample % 4] = middleOf(row);
    }
    for (SampleMask samples = 1; samples < firstPatches_.size(); ++samples)
        firstPatches_[samples] = partialPatch(samples);
}

SamplePattern::Patch SamplePattern::partialPatch(SampleMask samples) const {
    Vec3f sum(0);
    for (const Lanes2& group : groups_) {
        const Int4 taken = (static_cast<int32_t>(samples & 0xFU) & Int4{1, 2, 4, 8}) != 0;
        const Lanes3 parts = select(taken, {group.x, group.y, splat(1)}, {});
        sum += Vec3f(sum4(parts.x), sum4(parts.y), sum4(parts.z));
        samples >>= laneCount;
    }
    return {Vec2f(sum) / sum.z, sum.z / static_cast<float>(count_)};
}

Vec3f sphereDirection(size_t index, size_t count) {
    const float z = 1 - static_cast<float>(2 * index + 1) / static_cast<float>(count);
    const float angle = 2 * std::numbers::pi_v<float> * goldenFraction(index);
    return {Vec2f(std::cos(angle), std::sin(angle)) * std::sqrt(1 - z * z), z};
}

} // namespace scene::render
