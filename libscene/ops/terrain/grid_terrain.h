#pragma once

#include "libscene/mesh/box_tree.h"
#include "libscene/ops/terrain.h"
#include "libscene/ops/terrain/height_grid.h"

namespace scene {

/// The surface that `addGridMesh` would make, read from the samples in doubles. Its index takes about a tenth of a byte
/// for each sample.
class GridTerrain final : public Terrain {
public:
    /// Throws Error if the grid has no surface.
    explicit GridTerrain(HeightGrid grid);

    const HeightGrid& grid() const { return grid_; }

    Box bounds() const override { return blocks_.bounds(); }
    std::optional<Ground> cast(const Ray& ray) const override;
    void visitTriangles(const Region& region, const std::function<void(const Triangle&)>& visit) const override;

private:
    /// A square of cells, from its north-western one. It may reach past the grid.
    struct Square {
        size_t column = 0;
        size_t row = 0;
        size_t size = 0;
    };

    Square block(size_t index) const;
    Vec2 heightRange(const Square& square) const;
    Box boxOf(const Square& square, const Vec2& heightRange) const;
    Vec3 position(size_t column, size_t row, double height) const;
    void visitSquare(const Square& square, const Vec2& heightRange, const Region& region,
                     const std::function<void(const Triangle&)>& visit) const;

    HeightGrid grid_;
    size_t blocksInRow_;
    /// The lowest and the highest sample of each block.
    std::vector<Vec2> ranges_;
    BoxTree blocks_;
};

} // namespace scene
