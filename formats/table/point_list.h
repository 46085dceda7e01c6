#pragma once

#include "formats/table/records.h"
#include "libscene/ops/terrain.h"
#include "libscene/ops/terrain/map_frame.h"

namespace scene {

/// A CSV or JSON list of points: x, y and z in the world, or else a map's easting and northing or longitude and
/// latitude. All throw Error, naming the row.
class PointList {
public:
    PointList(Bytes file, Notes& notes);

    const Records& records() const { return records_; }

    /// A missing y is not a number. x and y are on the map where there is no z, or where that puts them within
    /// `terrain`. The columns x, y and z of a list on a map get other headings, to make room for the world's.
    std::vector<Vec3> positions(const std::optional<GeoOrigin>& origin, const Box& terrain, Notes& notes);
    /// With the row's name, heading and scale, if it has them, and its other cells as extras.
    Placement placement(const PlacedPoint& placed, const Vec3& up) const;

    /// The rows with their new x, y and z, their normal and their slope in degrees. Other columns pass through.
    std::string csv(std::span<const PlacedPoint> points, const Vec3& up) const;
    std::string json(std::span<const PlacedPoint> points, const Vec3& up, std::string_view file) const;

private:
    std::vector<Vec3> read(size_t first, std::optional<size_t> height, size_t second) const;
    void rename(size_t column, const std::string& heading);

    Records records_;
    /// Unlike the records' own, none is empty and no two are the same.
    std::vector<std::string> headings_;
    /// Whether each column holds a position on the map.
    std::vector<bool> onMap_;
    /// For each of our columns, its place in the records.
    std::vector<std::optional<size_t>> columns_;
};

} // namespace scene
