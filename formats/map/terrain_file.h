#pragma once

#include "formats/io/options.h"
#include "formats/map/place.h"
#include "libscene/ops/terrain.h"

#include <mutex>

namespace scene {

struct TerrainFileOptions {
    /// Its format is ignored: the file's extension gives that.
    ReadOptions read;
    /// Reads a file that is no elevation grid, usually by calling `readScene`.
    std::function<Scene(const Path&)> readScene;
    /// Adds the terrain to each scene that is put on it, in place of one that was added earlier.
    bool include = false;
};

enum class ListFormat : uint8_t { asInput, csv, json };

/// A terrain from a scene or an elevation grid, with its place on the map. It is read once, and moved into the world
/// of each scene that has another map origin. Safe to use from several threads.
class TerrainFile {
public:
    /// Throws Error, naming the file.
    TerrainFile(const Path& path, TerrainFileOptions options, Notes& notes);

    /// Runs an operation on `objects`, apart from the shadows and terrains that earlier runs have added. A scene that
    /// has no place on the map gains the terrain's.
    TerrainReport apply(Scene& scene, TerrainObjects objects, const TerrainOperation& operation);

    /// `placePoints` for a CSV or JSON list, in the world or on the map. Returns the rows with their new x, y and z,
    /// their normal and their slope in degrees; other columns pass through. Throws Error, naming the list and the row.
    std::string placeList(const Path& list, const PointsOptions& options, ListFormat format, Notes& notes);

    /// `scatterOnTerrain` at the points of such a list. The columns name, heading and scale apply to each copy, and
    /// the others become its extras.
    void scatter(Scene& model, const Path& list, const PointsOptions& options, Notes& notes);

private:
    /// In the world of a scene at `place`. That gains what only the terrain knows of where it is.
    const Terrain& terrainAt(map::Place& place, Notes& notes);
    /// Records `place` in a scene that stands on `terrain`, and includes that if it was asked for.
    void complete(Scene& scene, const Terrain& terrain, const map::Place& place, Notes& notes) const;

    std::string file_;
    TerrainFileOptions options_;
    std::unique_ptr<Terrain> terrain_;
    map::Place place_;
    std::mutex mutex_;
    /// By the change that has moved each.
    std::vector<std::pair<Mat4, std::unique_ptr<Terrain>>> moved_;
};

} // namespace scene
