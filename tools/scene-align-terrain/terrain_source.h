#pragma once

#include "formats/map/place.h"
#include "libscene/ops/terrain/objects.h"
#include "tools/common/tool.h"

#include <mutex>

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

    /// The file's terrain, in the world of a scene at `place`. That gains what only the terrain knows of where it is.
    const Terrain& terrainAt(map::Place& place, Notes& notes);
    bool included() const { return include_; }
    /// Records `place` in a scene that stands on `terrain`, and adds that if it was asked for.
    void complete(Scene& scene, const Terrain& terrain, const map::Place& place, Notes& notes) const;

private:
    std::string file_;
    std::vector<std::string> selectors_;
    bool include_ = false;
    ReadOptions options_;

    std::unique_ptr<Terrain> terrain_;
    map::Place place_;
    std::mutex mutex_;
    /// By the change that has moved each.
    std::vector<std::pair<Mat4, std::unique_ptr<Terrain>>> moved_;
};

} // namespace scene::cli
