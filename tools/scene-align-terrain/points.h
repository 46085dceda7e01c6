#pragma once

#include "libscene/ops/terrain/align.h"
#include "tools/scene-align-terrain/terrain_source.h"

namespace scene::cli {

struct PointsOptions {
    AlignOptions align;
    OnMiss onMiss = OnMiss::fail;
    /// Projects the points along this, instead of down.
    std::optional<Vec3> direction;
    /// Aligns all the points as one rigid body, to the ground under this.
    std::optional<Vec3> base;
    /// A model to put at each point.
    std::string instance;
};

/// The whole of the `points` command. Returns the exit status.
int runPoints(const Run& run, TerrainSource& source, const PointsOptions& options);

} // namespace scene::cli
