#include "libscene/render/tile.h"

#include "libscene/core/parallel.h"

#include <algorithm>
#include <numeric>

namespace scene::render {
namespace {

/// Up to this width, testing every pixel of a triangle's box is quicker than finding where each row starts and ends.
constexpr int32_t narrow = 6;

} // namespace

/// Tests samples against a triangle. Each edge's function is computed from its two ends alone, so the neighbour across
/// it gets exactly the opposite value: no sample is lost between them, or taken by both.
class Tile::Edges {
public:
    explicit Edges(const ScreenTriangle& triangle)
        : a_(triangle.a), b_(triangle.b), c_(triangle.c), ties_{tieBreak(b_, c_), tieBreak(c_, a_), tieBreak(a_, b_)} {}

    struct Cover {
        Int4 inside;
        Float4 a;
        Float4 b;
        Float4 c;
    };

    Cover cover(const Lanes2& group, uint32_t pixelX, uint32_t pixelY) const {
        const Float4 x = group.x + static_cast<float>(pixelX);
        const Float4 y = group.y + static_cast<float>(pixelY);
        const auto edge = [&](Float4 from, Float4 to) {
            return (from[0] - x) * (to[1] - y) - (from[1] - y) * (to[0] - x);
        };
        const Float4 a = edge(b_, c_);
        const Float4 b = edge(c_, a_);
        const Float4 c = edge(a_, b_);
        return {(a > ties_[0]) & (b > ties_[1]) & (c > ties_[2]), a, b, c};
    }

    Float4 nearness(const Cover& cover) const {
        return a_[2] + (cover.b * (b_[2] - a_[2]) + cover.c * (c_[2] - a_[2])) / (cover.a + cover.b + cover.c);
    }

    /// Narrows `span` to the x that the triangle may reach in one row of pixels.
    Vec2f narrowed(Vec2f span, int32_t row) const {
        constexpr float slack = 0.01F;
        for (const auto& [from, to] : {std::array{a_, b_}, std::array{b_, c_}, std::array{c_, a_}}) {
            const float rise = to[1] - from[1];
            if (std::abs(rise) < 1)
                continue;
            const float slope = (to[0] - from[0]) / rise;
            const float middle = from[0] + (static_cast<float>(row) + 0.5F - from[1]) * slope;
            const float reach = std::abs(slope) * (0.5F + slack) + slack;
            if (rise > 0)
                span.y = std::min(span.y, middle + reach);
            else
                span.x = std::max(span.x, middle - reach);
        }
        return span;
    }

private:
    /// What an edge's function must exceed. A sample right on a top or left edge is inside.
    static Float4 tieBreak(Float4 from, Float4 to) {
        const Float4 run = to - from;
        const Float4 rise = splat(run[1]);
        const Int4 topOrLeft = (rise < 0) | ((rise == 0) & (splat(run[0]) > 0));
        return topOrLeft ? splat(-std::numeric_limits<float>::min()) : Float4{};
    }

    Float4 a_;
    Float4 b_;
    Float4 c_;
    std::array<Float4, 3> ties_;
};

Tile::Tile(std::span<const Draw> draws, const Projection& projection, const SamplePattern& pattern)
    : draws_(draws), projection_(projection), pattern_(pattern), groups_(pattern.groups().size()) {}

void Tile::draw(uint32_t left, uint32_t top, std::span<const Run> runs) {
    left_ = left;
    top_ = top;
    right_ = std::min(left + tileSize, projection_.size().width) - 1;
    bottom_ = std::min(top + tileSize, projection_.size().height) - 1;
    elements_.assign(1, {});
    layers_.clear();
    if (runs.empty())
        return;
    seen_.assign(tilePixels * groups_, {splat(projection_.farthest()), Int4{}});

    // Layers come second, so that only those in front of everything opaque are kept.
    for (const Run& run : runs)
        if (!draws_[run.draw].look().layered())
            drawRun<false>(run);
    for (const Run& run : runs)
        if (draws_[run.draw].look().layered())
            drawRun<true>(run);
}

std::span<const uint32_t> Tile::candidates(const Run& run, Projector& projector) {
    candidates_.resize(std::max<size_t>(candidates_.size(), run.count));
    const std::span<uint32_t> elements(candidates_.data(), run.count);
    const Shape& shape = *draws_[run.draw].shape;
    if (shape.topology != Topology::triangles || shape.positions.size() > 3 * size_t{run.count}) {
        std::iota(elements.begin(), elements.end(), run.first);
        return elements;
    }
    projector.projectAll(vertices_);
    const auto corner = [](uint32_t x, uint32_t y) {
        return Float4{static_cast<float>(x), static_cast<float>(y), 0, 0};
    };
    return elements.first(projector.sift(run.first, elements, corner(left_, top_), corner(right_ + 1, bottom_ + 1),
                                         static_cast<float>(pattern_.count())));
}

template <bool layered>
void Tile::drawRun(const Run& run) {
    Projector projector(projection_, draws_[run.draw]);
    for (const uint32_t element : candidates(run, projector)) {
        bool seen = false;
        projector.project(element, [&](const ScreenTriangle& triangle) { seen |= drawTriangle<layered>(triangle); });
        if (seen)
            elements_.push_back({run.draw, element});
    }
}

template <bool layered>
inline bool Tile::drawTriangle(const ScreenTriangle& triangle) {
    // No sample is nearer to a pixel's border than this, so a triangle that reaches no further can pass it over.
    const float border = 0.49F / static_cast<float>(pattern_.count());
    const Float4 first{static_cast<float>(left_), static_cast<float>(top_), 0, 0};
    const Float4 end{static_cast<float>(right_ + 1), static_cast<float>(bottom_ + 1), 0, 0};
    const Int4 low = truncated(min4(max4(triangle.low + border, first), end));
    const Int4 high = truncated(min4(max4(triangle.high + (1 - border), first), end));
    const Int4 size = high - low;
    if (size[0] <= 0 || size[1] <= 0)
        return false;

    const Edges edges(triangle);
    bool seen = false;
    const auto draw = [&](int32_t x, int32_t y) {
        const glm::vec<2, uint32_t> pixel(x, y);
        seen |= layered ? drawLayer(edges, pixel.x, pixel.y) : drawOpaque(edges, pixel.x, pixel.y);
    };
    if (size[0] <= narrow) {
        // One loop rather than two, since leaving a loop costs more than a pixel does.
        for (int32_t left = size[0] * size[1], x = low[0], y = low[1]; left > 0; --left) {
            draw(x, y);
            const auto wraps = static_cast<int32_t>(++x == high[0]);
            x -= wraps * size[0];
            y += wraps;
        }
        return seen;
    }
    for (int32_t y = low[1]; y < high[1]; ++y) {
        const Vec2f span = edges.narrowed(Vec2f(low[0], high[0]), y);
        if (span.x <= span.y)
            for (auto x = static_cast<int32_t>(span.x); x <= std::min(static_cast<int32_t>(span.y), high[0] - 1); ++x)
                draw(x, y);
    }
    return seen;
}

inline bool Tile::drawOpaque(const Edges& edges, uint32_t x, uint32_t y) {
    const Int4 id = Int4{} + static_cast<int32_t>(elements_.size());
    Seen* seen = &seen_[pixelIndex(x, y) * groups_];
    Int4 anyWon{};
    for (const Lanes2& group : pattern_.groups()) {
        const Edges::Cover cover = edges.cover(group, x, y);
        const Float4 nearness = edges.nearness(cover);
        const Int4 won = cover.inside & (nearness >= seen->nearness);
        *seen = {won ? nearness : seen->nearness, won ? id : seen->id};
        anyWon |= won;
        ++seen;
    }
    return bitsOf(anyWon) != 0;
}

inline bool Tile::drawLayer(const Edges& edges, uint32_t x, uint32_t y) {
    const size_t pixel = pixelIndex(x, y);
    SampleMask samples = 0;
    Float4 nearnessSum{};
    Float4 count{};
    for (size_t group = 0; group < groups_; ++group) {
        const Edges::Cover cover = edges.cover(pattern_.groups()[group], x, y);
        const Float4 nearness = edges.nearness(cover);
        const Int4 won = cover.inside & (nearness >= seen_[pixel * groups_ + group].nearness);
        samples |= SampleMask{bitsOf(won)} << (4 * group);
        nearnessSum += won ? nearness : Float4{};
        count += won ? splat(1) : Float4{};
    }
    if (samples == 0)
        return false;
    if (layers_.empty())
        lastLayers_.assign(tilePixels, 0);
    layers_.push_back(
        {sum4(nearnessSum) / sum4(count), static_cast<uint32_t>(elements_.size()), samples, lastLayers_[pixel]});
    lastLayers_[pixel] = layers_.size();
    return true;
}

std::span<const Fragment> Tile::sortedLayers(size_t pixel) {
    fragments_.clear();
    sorted_.clear();
    for (size_t next = lastLayers_[pixel]; next != 0; next = sorted_.back().previous)
        sorted_.push_back(layers_[next - 1]);
    std::sort(sorted_.begin(), sorted_.end(),
              [](const Layer& a, const Layer& b) { return std::tie(a.nearness, a.id) > std::tie(b.nearness, b.id); });
    for (const Layer& layer : sorted_)
        fragments_.push_back({elements_[layer.id], layer.samples});
    return fragments_;
}

void forEachTile(std::span<const Draw> draws, const Projection& projection, const SamplePattern& pattern,
                 const std::function<void(Tile&)>& shade) {
    const Bins bins(draws, projection);
    parallelRanges(bins.count(), bins.count() / 128 + 1, [&](size_t begin, size_t end) {
        Tile tile(draws, projection, pattern);
        for (auto index = static_cast<uint32_t>(begin); index < end; ++index) {
            tile.draw(index % bins.columns() * tileSize, index / bins.columns() * tileSize, bins.runs(index));
            shade(tile);
        }
    });
}

} // namespace scene::render
