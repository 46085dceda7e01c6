#pragma once

#include "libscene/core/scene.h"

#include <array>
#include <cmath>
#include <variant>

// Elevation data. East is +X and north is -Z.
namespace scene {

/// Samples in rows from north to south, in the type that they were stored in.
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
    /// The map position of the north-western sample, and the step to the next column and row. Both steps are positive.
    Vec2 northWest{0};
    Vec2 step{1};
    /// Nothing for degrees, whose length is that on the WGS 84 ellipsoid at the origin's latitude.
    std::optional<Vec2> metresPerUnit = Vec2(1);
    /// The map position that becomes the world's origin.
    GeoOrigin origin;
    /// False if the map is only the grid's own, as a picture's is.
    bool georeferenced = true;

    Vec2 mapCenter() const;
    /// The world's X and Z for a map position, east and north.
    Vec2 worldFromMap(const Vec2& position) const;
    /// The metres between samples, along X and Z.
    Vec2 spacing() const;
};

/// The surface of a cell, as triangles of its samples: two that face up, or one if a sample is a hole, or none.
std::span<const std::array<uint8_t, 3>> cellTriangles(const std::array<double, 4>& heights);

/// Adds the grid's surface as a root node with a mesh. Throws Error if it has more samples than a file could hold.
NodeId addGridMesh(Scene& scene, const HeightGrid& grid);

} // namespace scene
