#pragma once

#include "libscene/ops/terrain/map_frame.h"

#include <array>
#include <cmath>
#include <variant>

// Elevation data. East is +X and north is -Z.
namespace scene {

/// Samples in rows, usually from north to south, in the type that they were stored in.
struct Heights {
    size_t columns = 0;
    size_t rows = 0;
    std::variant<Array<float>, Array<int16_t>, Array<uint16_t>> values;
    /// A value stands for `value * scale + offset` metres.
    double scale = 1;
    double offset = 0;
    /// The value that marks a hole. So does any beyond 1e30, since files round the largest float in many ways.
    std::optional<float> noData;

    /// In metres; not a number in a hole.
    double at(size_t column, size_t row) const {
        const float value =
            std::visit([&](const auto& array) -> float { return array[row * columns + column]; }, values);
        return value == noData || !(std::abs(value) < 1e30F) ? std::numeric_limits<double>::quiet_NaN()
                                                             : value * scale + offset;
    }
    /// The four samples of the cell that lies south-east of one: north-west, north-east, south-west, south-east.
    std::array<double, 4> cell(size_t column, size_t row) const {
        return {at(column, row), at(column + 1, row), at(column, row + 1), at(column + 1, row + 1)};
    }
};

struct HeightGrid {
    Heights heights;
    /// The world's X and Z at the first sample, and their steps to the next column and the next row. The steps may be
    /// turned from +X and +Z, but not mirrored.
    Vec2 corner{0};
    Mat2 step{1};
    /// Nothing if the grid is on no map, as a picture is.
    std::optional<GeoOrigin> origin;

    Vec2 position(const Vec2& columnAndRow) const { return corner + step * columnAndRow; }
};

/// The same samples after a change to the world that keeps it level, and its heights to scale.
HeightGrid movedGrid(HeightGrid grid, const Mat4& change);

/// The surface of a cell, as triangles of its samples: two that face up, or one if a sample is a hole, or none.
std::span<const std::array<uint8_t, 3>> cellTriangles(const std::array<double, 4>& heights);

/// Adds the grid's surface as a root node with a mesh. Throws Error if it has more samples than a file could hold.
NodeId addGridMesh(Scene& scene, const HeightGrid& grid);

} // namespace scene
