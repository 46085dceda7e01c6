#include "libscene/render/tile.h"

#include "libscene/core/parallel.h"
#include "libscene/render/finish.h"

namespace scene::render {
namespace {

constexpr size_t tilePixels = size_t{tileSize} * tileSize;
constexpr size_t cachedFacets = 256;
/// Up to this width, testing every pixel of a triangle's box is quicker than finding where each row starts and ends.
constexpr uint32_t narrow = 6;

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

    Cover cover(const SamplePattern::Group& group, uint32_t pixelX, uint32_t pixelY) const {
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
    Vec2f narrowed(Vec2f span, uint32_t row) const {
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
    static float tieBreak(Float4 from, Float4 to) {
        const bool topOrLeft = to[1] < from[1] || (to[1] == from[1] && to[0] > from[0]);
        return topOrLeft ? -std::numeric_limits<float>::min() : 0;
    }

    Float4 a_;
    Float4 b_;
    Float4 c_;
    std::array<float, 3> ties_;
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
    facets_.resize(cachedFacets);
    for (CachedFacet& cached : facets_)
        cached.id = 0;

    // Layers come second, so that only those in front of everything opaque are kept.
    for (const Run& run : runs)
        if (!draws_[run.draw].look().layered())
            drawRun<false>(run);
    for (const Run& run : runs)
        if (draws_[run.draw].look().layered())
            drawRun<true>(run);
}

template <bool layered>
void Tile::drawRun(const Run& run) {
    const Projector projector(projection_, draws_[run.draw]);
    for (uint32_t element = run.first; element < run.first + run.count; ++element) {
        bool seen = false;
        projector.project(element, [&](const ScreenTriangle& triangle) { seen |= drawTriangle<layered>(triangle); });
        if (seen)
            elements_.push_back({run.draw, element});
    }
}

template <bool layered>
inline bool Tile::drawTriangle(const ScreenTriangle& triangle) {
    const Vec2f low = glm::max(Vec2f(triangle.low[0], triangle.low[1]), Vec2f(left_, top_));
    const Vec2f high = glm::min(Vec2f(triangle.high[0], triangle.high[1]), Vec2f(right_, bottom_) + 0.999F);
    if (low.x > high.x || low.y > high.y)
        return false;
    const Edges edges(triangle);
    const bool wide = high.x - low.x > narrow;
    bool seen = false;
    for (auto y = static_cast<uint32_t>(low.y); y <= std::min(static_cast<uint32_t>(high.y), bottom_); ++y) {
        const Vec2f span = wide ? edges.narrowed({low.x, high.x}, y) : Vec2f(low.x, high.x);
        if (span.x > span.y)
            continue;
        for (auto x = static_cast<uint32_t>(span.x); x <= std::min(static_cast<uint32_t>(span.y), right_); ++x)
            seen |= layered ? drawLayer(edges, x, y) : drawOpaque(edges, x, y);
    }
    return seen;
}

inline bool Tile::drawOpaque(const Edges& edges, uint32_t x, uint32_t y) {
    const Int4 id = Int4{} + static_cast<int32_t>(elements_.size());
    Seen* seen = &seen_[pixelIndex(x, y) * groups_];
    Int4 anyWon{};
    for (const SamplePattern::Group& group : pattern_.groups()) {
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

void Tile::addLayers(size_t pixel) {
    sorted_.clear();
    for (size_t next = lastLayers_[pixel]; next != 0; next = sorted_.back().previous)
        sorted_.push_back(layers_[next - 1]);
    std::sort(sorted_.begin(), sorted_.end(),
              [](const Layer& a, const Layer& b) { return std::tie(a.nearness, a.id) > std::tie(b.nearness, b.id); });
    for (const Layer& layer : sorted_)
        fragments_.push_back({layer.id, layer.samples});
}

std::span<const Fragment> Tile::fragments(uint32_t x, uint32_t y) {
    fragments_.clear();
    if (empty()) {
        fragments_.push_back({0, pattern_.all()});
        return fragments_;
    }
    const size_t pixel = pixelIndex(x, y);
    if (!layers_.empty())
        addLayers(pixel);
    const Seen* seen = &seen_[pixel * groups_];
    for (SampleMask left = pattern_.all(); left != 0;) {
        const auto sample = static_cast<size_t>(std::countr_zero(left));
        const int32_t id = seen[sample / 4].id[sample % 4];
        SampleMask same = 0;
        for (size_t group = 0; group < groups_; ++group)
            same |= SampleMask{bitsOf(seen[group].id == id)} << (4 * group);
        fragments_.push_back({static_cast<uint32_t>(id), same & left});
        left &= ~same;
    }
    return fragments_;
}

const Facet& Tile::facet(uint32_t id) {
    CachedFacet& cached = facets_[id % cachedFacets];
    if (cached.id == id && cached.facet)
        return *cached.facet;
    cached.id = id;
    return cached.facet.emplace(projection_, draws_[elements_[id].draw], elements_[id].index);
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

std::optional<Spot> frontSpot(Tile& tile, uint32_t x, uint32_t y, float least) {
    for (const Fragment& fragment : tile.fragments(x, y)) {
        if (fragment.id == 0)
            break;
        const Spot spot = tile.facet(fragment.id).spotAt(Vec2f(x, y) + 0.5F);
        if (alphaAt(spot) > least)
            return spot;
    }
    return std::nullopt;
}

} // namespace scene::render
