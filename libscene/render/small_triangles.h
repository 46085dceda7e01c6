#pragma once

#include "libscene/render/bins.h"
#include "libscene/render/samples.h"

namespace scene::render {

/// What four samples of a pixel see. Of two elements that are equally near, it is the one with the greater id.
struct DepthSamples {
    Float4 reversedZ;
    Int4 id;
};

/// Draws opaque triangles of a few pixels into a tile, one in each lane.
class SmallTriangles {
public:
    /// `seen` holds the tile's pixels in rows, and each one's groups of samples together.
    SmallTriangles(const SamplePattern& pattern, const SampleGrid& grid, std::span<DepthSamples> seen);

    /// Takes one to four triangles, whose ids count up from `firstId`, and says whether any may show. Takes none, and
    /// says nothing, unless all are small.
    std::optional<bool> add(const Projector& projector, std::span<const uint32_t> elements, int32_t firstId);
    /// Enters in `seen` whatever has been added.
    void flush() {
        if (count_ > 0)
            enterHits();
    }

private:
    /// One group of the pattern's samples, against four triangles.
    struct Test {
        std::array<Lanes2, laneCount> places;
        std::array<Lanes3, laneCount> weights;
        Lanes3 slope;
        int32_t firstId = 0;
        size_t group = 0;
    };
    static constexpr size_t bitsPerTest = laneCount * laneCount;

    void testSquares(const Edges& edges, const Lanes2& pixels, const Lanes2& fractions, Int4 wanted, int32_t firstId);
    void enterHits();

    SampleGrid grid_;
    std::span<DepthSamples> seen_;
    /// The pattern, with each sample in all lanes.
    std::vector<std::array<Lanes2, laneCount>> samples_;
    /// Few samples hit, and which ones cannot be predicted. So tests wait here, with a bit for each sample and
    /// triangle, until a loop over the hits pays.
    std::array<Test, 64 / bitsPerTest> tests_;
    uint64_t hits_ = 0;
    size_t count_ = 0;
};

} // namespace scene::render
