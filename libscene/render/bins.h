#pragma once

#include "libscene/render/projection.h"

namespace scene::render {

/// Pixels each way. A tile's samples stay in the processor's cache while it is drawn and shaded.
inline constexpr uint32_t tileSize = 64;
inline constexpr size_t tilePixels = size_t{tileSize} * tileSize;

/// Consecutive points, lines or triangles of one draw.
struct Run {
    uint32_t draw;
    uint32_t first;
    uint32_t count;
};

/// What may touch each tile of the picture. It holds no vertices: projecting them again costs less than storing them.
class Bins {
public:
    /// Sorts on all cores.
    Bins(std::span<const Draw> draws, const Projection& projection);

    uint32_t columns() const { return columns_; }
    size_t count() const { return starts_.size() - 1; }
    /// In the order of the draws. Tiles are numbered in rows from the top left.
    std::span<const Run> runs(size_t tile) const {
        return std::span(runs_).subspan(starts_[tile], starts_[tile + 1] - starts_[tile]);
    }

private:
    uint32_t columns_;
    std::vector<size_t> starts_;
    std::vector<Run> runs_;
};

} // namespace scene::render
