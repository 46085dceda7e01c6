#include "libscene/render/small_triangles.h"

#include <algorithm>

namespace scene::render {
namespace {

/// In pixels each way. Beyond this, four triangles are too unlike to be tested in step.
constexpr float widest = 3;

} // namespace

SmallTriangles::SmallTriangles(const SamplePattern& pattern, const SampleGrid& grid, std::span<DepthSamples> seen)
    : grid_(grid), seen_(seen) {
    for (const Lanes2& group : pattern.groups()) {
        const auto sample = [&](size_t lane) { return splat(Vec2f(group.x[lane], group.y[lane])); };
        samples_.push_back({sample(0), sample(1), sample(2), sample(3)});
    }
}

[[gnu::flatten]] std::optional<bool> SmallTriangles::add(const Projector& projector, std::span<const uint32_t> elements,
                                                         int32_t firstId) {
    bool safe = false;
    const Triangles triangles = projector.projectFour(elements, safe);
    if (!safe)
        return std::nullopt;
    const SampleGrid::Lines lines = grid_.through(triangles);
    const Int4 used = Int4{0, 1, 2, 3} < static_cast<int32_t>(elements.size());
    const Int4 wanted = used & lines.cross() & projector.keeps(triangles.area());
    const Lanes2 firstLines = truncated(lines.first);
    // From the first line to the last, in pixels. The half keeps rounding from adding a square.
    const Lanes2 size = select(wanted, lines.end - firstLines - splat(Vec2f(0.5F)), {}) * grid_.spacing();
    if (any(max4(size.x, size.y) > widest))
        return std::nullopt;

    const Edges edges(triangles.clockwise());
    const Lanes2 first = firstLines * grid_.spacing();
    const Lanes2 whole = truncated(first);
    for (Float4 row{}; any(row < size.y); row += 1)
        for (Float4 column{}; any(column < size.x); column += 1)
            testSquares(edges, grid_.corner() + whole + Lanes2{column, row}, first - whole, wanted, firstId);
    return any(wanted);
}

/// A square of a pixel's size holds each sample of the pattern once, wherever it lies. So most triangles need only one,
/// where they would touch up to four pixels. Each lane's square starts `fractions` into one of `pixels`.
inline void SmallTriangles::testSquares(const Edges& edges, const Lanes2& pixels, const Lanes2& fractions, Int4 wanted,
                                        int32_t firstId) {
    const auto place = [](Float4 pixel, Float4 fraction, Float4 within) {
        return pixel + (within < fraction ? splat(1) : Float4{}) + within;
    };
    constexpr unsigned everySample = 0x1111;
    for (size_t group = 0; group < samples_.size(); ++group) {
        Test& test = tests_[count_];
        unsigned hits = 0;
        for (size_t sample = 0; sample < laneCount; ++sample) {
            const Lanes2& within = samples_[group][sample];
            const Lanes2 at{place(pixels.x, fractions.x, within.x), place(pixels.y, fractions.y, within.y)};
            const Lanes3 weights = edges.weights(at);
            hits |= bitsOf(edges.inside(weights)) << (laneCount * sample);
            test.places[sample] = at;
            test.weights[sample] = weights;
        }
        test.slope = edges.slope();
        test.firstId = firstId;
        test.group = group;
        hits_ |= uint64_t{hits & bitsOf(wanted) * everySample} << (bitsPerTest * count_);
        if (++count_ == tests_.size())
            enterHits();
    }
}

void SmallTriangles::enterHits() {
    const glm::ivec2 corner(grid_.corner().x[0], grid_.corner().y[0]);
    const size_t groups = samples_.size();
    forEachBit(hits_, [&](size_t hit) {
        const Test& test = tests_[hit / bitsPerTest];
        const size_t sample = hit / laneCount % laneCount;
        const size_t lane = hit % laneCount;
        const glm::uvec2 pixel(glm::ivec2(test.places[sample].x[lane], test.places[sample].y[lane]) - corner);
        if (std::max(pixel.x, pixel.y) >= tileSize)
            return;
        DepthSamples& seen = seen_[(pixel.y * tileSize + pixel.x) * groups + test.group];
        const int32_t gain = test.firstId + static_cast<int32_t>(lane) - seen.id[sample];
        const float offered = reversedZAt(test.weights[sample][lane], test.slope[lane]);
        const float held = seen.reversedZ[sample];
        const int32_t won = int32_t{offered > held} | (int32_t{offered >= held} & int32_t{gain > 0});
        seen.reversedZ[sample] = std::max(held, offered);
        seen.id[sample] += gain & -won;
    });
    hits_ = 0;
    count_ = 0;
}

} // namespace scene::render
