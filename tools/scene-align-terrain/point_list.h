#pragma once

#include "formats/records/records.h"
#include "libscene/ops/scatter.h"
#include "libscene/terrain/height_grid.h"

namespace scene::cli {

/// What became of one point.
struct Landing {
    size_t row = 0;
    /// Its y is not a number if it had none and missed the terrain.
    Vec3 point{0};
    /// Nothing if it missed the terrain.
    std::optional<Vec3> normal;
};

/// `point`, with `height` for a missing y.
Vec3 withHeight(const Vec3& point, double height);

/// A CSV or JSON list of points: x, y and z in the world, or else a grid's easting and northing or longitude and
/// latitude. All throw Error, naming the row.
class PointList {
public:
    explicit PointList(Bytes file);

    const Records& records() const { return records_; }

    /// A missing y is not a number. `grid` may be null.
    std::vector<Vec3> positions(const HeightGrid* grid) const;
    /// With the row's name, heading and scale, if it has them.
    Site site(const Landing& landing, const Vec3& up) const;

    /// The rows with their new x, y and z, their normal and their slope in degrees. Other columns pass through.
    std::string csv(std::span<const Landing> landings, const Vec3& up) const;
    std::string json(std::span<const Landing> landings, const Vec3& up, std::string_view file) const;

private:
    Records records_;
    /// For each of our columns, its place in the records.
    std::vector<std::optional<size_t>> columns_;
};

} // namespace scene::cli
