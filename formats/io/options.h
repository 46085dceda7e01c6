#pragma once

#include "formats/io/locator.h"
#include "libscene/core/scene.h"

// What the reader and the writer of every format are told.
namespace scene {

struct ReadOptions {
    /// An extension without its dot. By default glTF and GLB are known by content, and the others by the file's name.
    std::string format;
    Access access;
    /// glTF extensions to leave out.
    std::vector<std::string> dropExtensions;
    /// For formats that do not state them: metres in one unit, and the up axis, 'x', 'y' or 'z'.
    std::optional<double> units;
    std::optional<char> up;
    /// For elevation grids that do not state them: metres between samples, and metres for each step of height.
    std::optional<double> cellSize;
    std::optional<double> heightScale;
    /// The map position to put at the origin, instead of a grid's centre.
    std::optional<Vec2> geoOrigin;
};

struct WriteOptions {
    /// An extension without its dot. By default it is the path's, or GLB if the path has none.
    std::string format;
};

} // namespace scene
