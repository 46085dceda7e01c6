#pragma once

#include "libscene/terrain/grid_terrain.h"
#include "libscene/terrain/mesh_terrain.h"
#include "libscene/terrain/objects.h"
#include "tools/common/tool.h"

#include <map>

namespace scene::cli {

/// `--terrain`, `--terrain-node` and `--include-terrain`. A file is read once for all the inputs of a run.
class TerrainSource {
public:
    using Operation = std::function<TerrainReport(const Terrain&, const TerrainObjects&)>;

    /// This must outlive `command`'s run. Only a command that takes scenes has `--terrain-node`.
    void addTo(Command& command, bool takesScenes = true);
    void load(const Run& run);

    /// Runs an operation on the job's objects, and then does `complete`.
    TerrainReport apply(Job& job, const Operation& operation);

    /// The file's terrain, where the options put it.
    const Terrain& terrain() const;
    /// Null if that is a mesh.
    const HeightGrid* grid() const { return grid_ ? &grid_->grid() : nullptr; }
    bool included() const { return include_; }
    /// Records the map's origin in a scene that stands on `terrain`, and adds that if it was asked for.
    void complete(Scene& scene, const Terrain& terrain, Notes& notes) const;

private:
    /// A grid takes the origin that a scene has recorded.
    const Terrain& terrainFor(const Scene& scene);

    std::string file_;
    std::vector<std::string> selectors_;
    bool include_ = false;
    bool originGiven_ = false;

    std::optional<MeshTerrain> mesh_;
    std::optional<GridTerrain> grid_;
    std::mutex mutex_;
    std::map<std::pair<double, double>, GridTerrain> movedGrids_;
};

} // namespace scene::cli
