#include "libscene/render/tile.h"

#include <algorithm>
#include <numeric>

namespace scene::render {
namespace {

/// Up to this width, testing every pixel of a triangle's box is quicker than finding where each row starts and ends.
constexpr int32_t narrow = 6;

Edges edgesOf(const ScreenTriangle& triangle) {
    const auto corner = [](Float4 point) { return Lanes3{splat(point[0]), splat(point[1]), splat(point[2])}; };
    return Edges({corner(triangle.a), corner(triangle.b), corner(triangle.c)});
}

/// Narrows `span` to the x that a triangle may reach in one row of pixels.
Vec2f narrowed(Vec2f span, const ScreenTriangle& triangle, int32_t row) {
    constexpr float slack = 0.01F;
    const auto& [a, b, c, low, high] = triangle;
    for (const auto& [from, to] : {std::array{a, b}, std::array{b, c}, std::array{c, a}}) {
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

} // namespace

Tile::Tile(std::span<const Draw> draws, const Projection& projection, const SamplePattern& pattern, const Bins& bins,
           Queue& queue)
    : draws_(draws), projection_(projection), pattern_(pattern), bins_(bins), queue_(queue),
      groups_(pattern.groups().size()) {}

bool Tile::next() {
    const std::optional<size_t> index = queue_.take();
    if (index)
        draw(static_cast<uint32_t>(*index));
    return index.has_value();
}

void Tile::draw(uint32_t index) {
    const std::span<const Run> runs = bins_.runs(index);
    left_ = index % bins_.columns() * tileSize;
    top_ = index / bins_.columns() * tileSize;
    right_ = std::min(left_ + tileSize, projection_.size().width) - 1;
    bottom_ = std::min(top_ + tileSize, projection_.size().height) - 1;
    elements_.assign(1, {});
    layers_.clear();
    if (runs.empty())
        return;
    seen_.assign(tilePixels * groups_, {splat(projection_.farthest()), Int4{}});

    const SampleGrid grid(Vec2f(left_, top_), Vec2f(right_ + 1 - left_, bottom_ + 1 - top_),
                          static_cast<float>(pattern_.count()));
    SmallTriangles small(pattern_, grid, seen_);
    // Layers come second, so that only those in front of everything opaque are kept.
    for (const Run& run : runs)
        if (!draws_[run.draw].material().layered())
            drawRun<false>(run, grid, small);
    small.flush();
    for (const Run& run : runs)
        if (draws_[run.draw].material().layered())
            drawRun<true>(run, grid, small);
}

std::span<const uint32_t> Tile::candidates(const Run& run, const SampleGrid& grid, Projector& projector) {
    candidates_.resize(std::max<size_t>(candidates_.size(), run.count));
    const std::span<uint32_t> elements(candidates_.data(), run.count);
    const Shape& shape = *draws_[run.draw].shape;
    if (shape.topology == Topology::triangles && shape.positions.size() <= 3 * elements.size() &&
        projector.projectAll(vertices_))
        return elements.first(projector.cull(run.first, elements, grid));
    std::iota(elements.begin(), elements.end(), run.first);
    return elements;
}

template <bool layered>
void Tile::drawRun(const Run& run, const SampleGrid& grid, SmallTriangles& small) {
    Projector projector(projection_, draws_[run.draw]);
    const bool mayBeSmall = !layered && draws_[run.draw].shape->topology == Topology::triangles;
    const std::span<const uint32_t> elements = candidates(run, grid, projector);
    for (size_t first = 0; first < elements.size(); first += laneCount) {
        const std::span<const uint32_t> four = elements.subspan(first, std::min(laneCount, elements.size() - first));
        const auto id = static_cast<int32_t>(elements_.size());
        if (const std::optional<bool> mayShow = mayBeSmall ? small.add(projector, four, id) : std::nullopt) {
            for (const uint32_t element : four.first(*mayShow ? four.size() : 0))
                elements_.push_back({run.draw, element});
            continue;
        }
        small.flush();
        for (const uint32_t element : four) {
            bool seen = false;
            projector.project(element,
                              [&](const ScreenTriangle& triangle) { seen |= drawTriangle<layered>(triangle); });
            if (seen)
                elements_.push_back({run.draw, element});
        }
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

    const Edges edges = edgesOf(triangle);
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
        const Vec2f span = narrowed(Vec2f(low[0], high[0]), triangle, y);
        if (span.x <= span.y)
            for (auto x = static_cast<int32_t>(span.x); x <= std::min(static_cast<int32_t>(span.y), high[0] - 1); ++x)
                draw(x, y);
    }
    return seen;
}

inline bool Tile::drawOpaque(const Edges& edges, uint32_t x, uint32_t y) {
    const Int4 id = Int4{} + static_cast<int32_t>(elements_.size());
    DepthSamples* seen = &seen_[pixelIndex(x, y) * groups_];
    Int4 anyWon{};
    for (const Lanes2& group : pattern_.groups()) {
        const Lanes3 weights = edges.weights(group + splat(Vec2f(x, y)));
        const Float4 reversedZ = reversedZAt(weights, edges.slope());
        const Int4 won = edges.inside(weights) & (reversedZ >= seen->reversedZ);
        *seen = {won ? reversedZ : seen->reversedZ, won ? id : seen->id};
        anyWon |= won;
        ++seen;
    }
    return bitsOf(anyWon) != 0;
}

inline bool Tile::drawLayer(const Edges& edges, uint32_t x, uint32_t y) {
    const size_t pixel = pixelIndex(x, y);
    SampleMask samples = 0;
    Float4 reversedZSum{};
    Float4 count{};
    for (size_t group = 0; group < groups_; ++group) {
        const Lanes3 weights = edges.weights(pattern_.groups()[group] + splat(Vec2f(x, y)));
        const Float4 reversedZ = reversedZAt(weights, edges.slope());
        const Int4 won = edges.inside(weights) & (reversedZ >= seen_[pixel * groups_ + group].reversedZ);
        samples |= SampleMask{bitsOf(won)} << (4 * group);
        reversedZSum += won ? reversedZ : Float4{};
        count += won ? splat(1) : Float4{};
    }
    if (samples == 0)
        return false;
    if (layers_.empty())
        lastLayers_.assign(tilePixels, 0);
    layers_.push_back(
        {sum4(reversedZSum) / sum4(count), static_cast<uint32_t>(elements_.size()), samples, lastLayers_[pixel]});
    lastLayers_[pixel] = layers_.size();
    return true;
}

std::span<const CoveredSamples> Tile::sortedLayers(size_t pixel) {
    covered_.clear();
    sorted_.clear();
    for (size_t next = lastLayers_[pixel]; next != 0; next = sorted_.back().previous)
        sorted_.push_back(layers_[next - 1]);
    std::sort(sorted_.begin(), sorted_.end(),
              [](const Layer& a, const Layer& b) { return std::tie(a.reversedZ, a.id) > std::tie(b.reversedZ, b.id); });
    for (const Layer& layer : sorted_)
        covered_.push_back({elements_[layer.id], layer.samples});
    return covered_;
}

void drawTiles(std::span<const Draw> draws, const Projection& projection, const SamplePattern& pattern,
               const std::function<void(Tile&)>& work) {
    const Bins bins(draws, projection);
    std::vector<size_t> elementCounts(bins.count());
    for (size_t tile = 0; tile < bins.count(); ++tile)
        for (const Run& run : bins.runs(tile))
            elementCounts[tile] += run.count;
    Queue queue(elementCounts);
    queue.serve([&] {
        Tile tile(draws, projection, pattern, bins, queue);
        work(tile);
    });
}

} // namespace scene::render
