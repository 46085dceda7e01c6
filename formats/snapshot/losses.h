#pragma once

#include "formats/snapshot/snapshot.h"

namespace scene {

/// What an export can keep besides triangles.
struct Holds {
    bool hierarchy = false;
    bool nearestFilters = false;
    bool pointsAndLines = false;
    bool lines = false;
    bool vertexColors = false;
    bool materials = false;
    bool baseColorTextures = false;
    bool normalAndEmissiveTextures = false;
    bool metalness = false;
    bool metalAndRoughnessTextures = false;
    bool sidesAndCutoffs = false;
    bool occlusionTextures = false;
};

/// Adds one note that lists all that the scene has and the export lacks, if there is any.
void noteLosses(const Scene& scene, const Snapshot& snapshot, std::string_view format, const Holds& holds,
                Notes& notes);

} // namespace scene
