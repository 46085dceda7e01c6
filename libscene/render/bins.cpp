#include "libscene/render/bins.h"

#include "libscene/base/parallel.h"

#include <numeric>

namespace scene::render {
namespace {

constexpr uint32_t elementsPerPiece = 16384;
constexpr size_t tasks = 256;

/// The first and last column and row of some tiles.
struct TileRange {
    uint32_t left;
    uint32_t top;
    uint32_t right;
    uint32_t bottom;
    bool operator==(const TileRange&) const = default;
};

struct PlacedRun {
    Run run;
    TileRange tiles;
};

std::optional<TileRange> tilesUnder(Float4 low, Float4 high, PixelSize size) {
    const Vec2f end(size.width, size.height);
    if (high[0] < 0 || high[1] < 0 || low[0] >= end.x || low[1] >= end.y)
        return std::nullopt;
    const auto tile = [](float pixel) { return static_cast<uint32_t>(pixel) / tileSize; };
    return TileRange{tile(std::max(low[0], 0.0F)), tile(std::max(low[1], 0.0F)), tile(std::min(high[0], end.x - 1)),
                     tile(std::min(high[1], end.y - 1))};
}

/// The tiles that hold a whole shape, if they are so few that it is quicker for each to sift `piece` than to sort it.
std::optional<TileRange> fewTiles(const Run& piece, const Shape& shape, const Projector& projector,
                                  const Projection& projection) {
    if (shape.topology != Topology::triangles)
        return std::nullopt;
    Float4 low = projector.divided(shape.bounds.corner(0));
    Float4 high = low;
    for (unsigned corner = 1; corner < 8; ++corner) {
        const Float4 point = projector.divided(shape.bounds.corner(corner));
        low = min4(low, point);
        high = max4(high, point);
    }
    const auto tiles = projection.safe(low, high) ? tilesUnder(low, high, projection.size()) : std::nullopt;
    // Sifting starts by projecting every vertex of the shape.
    const uint32_t most = shape.positions.size() <= piece.count ? 6 : 2;
    return tiles && (tiles->right - tiles->left + 1) * (tiles->bottom - tiles->top + 1) <= most ? tiles : std::nullopt;
}

/// Adds an element to the last run if it can, or else starts one.
void extend(std::vector<PlacedRun>& placed, uint32_t draw, uint32_t element, const TileRange& tiles) {
    if (!placed.empty()) {
        PlacedRun& last = placed.back();
        if (last.run.draw == draw && last.run.first + last.run.count == element && last.tiles == tiles) {
            ++last.run.count;
            return;
        }
    }
    placed.push_back({{draw, element, 1}, tiles});
}

void place(const Run& piece, const Draw& draw, const Projection& projection, std::vector<PlacedRun>& placed) {
    const Projector projector(projection, draw);
    if (const auto tiles = fewTiles(piece, *draw.shape, projector, projection)) {
        placed.push_back({piece, *tiles});
        return;
    }
    for (uint32_t element = piece.first; element < piece.first + piece.count; ++element) {
        Float4 low = splat(std::numeric_limits<float>::max());
        Float4 high = -low;
        projector.project(element, [&](const ScreenTriangle& triangle) {
            low = min4(low, triangle.low);
            high = max4(high, triangle.high);
        });
        if (const auto tiles = tilesUnder(low, high, projection.size()))
            extend(placed, piece.draw, element, *tiles);
    }
}

std::vector<Run> piecesOf(std::span<const Draw> draws) {
    std::vector<Run> pieces;
    for (uint32_t draw = 0; draw < draws.size(); ++draw) {
        const auto count = static_cast<uint32_t>(draws[draw].shape->elementCount());
        for (uint32_t first = 0; first < count; first += elementsPerPiece)
            pieces.push_back({draw, first, std::min(elementsPerPiece, count - first)});
    }
    return pieces;
}

} // namespace

Bins::Bins(std::span<const Draw> draws, const Projection& projection)
    : columns_((projection.size().width + tileSize - 1) / tileSize),
      starts_(size_t{columns_} * ((projection.size().height + tileSize - 1) / tileSize) + 1) {
    const std::vector<Run> pieces = piecesOf(draws);
    const size_t grain = pieces.size() / tasks + 1;
    std::vector<std::vector<PlacedRun>> placed(tasks);
    parallelFor(pieces.size(), grain, [&](size_t index) {
        place(pieces[index], draws[pieces[index].draw], projection, placed[index / grain]);
    });

    const auto forEachPlace = [&](const auto& take) {
        for (const std::vector<PlacedRun>& list : placed)
            for (const auto& [run, tiles] : list)
                for (size_t row = tiles.top; row <= tiles.bottom; ++row)
                    for (size_t column = tiles.left; column <= tiles.right; ++column)
                        take(row * columns_ + column, run);
    };
    forEachPlace([&](size_t tile, const Run&) { ++starts_[tile + 1]; });
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    runs_.resize(starts_.back());
    std::vector<size_t> next = starts_;
    forEachPlace([&](size_t tile, const Run& run) { runs_[next[tile]++] = run; });
}

} // namespace scene::render
