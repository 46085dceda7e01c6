#pragma once

#include "formats/snapshot/snapshot.h"

namespace scene {

/// The textures that an export can keep. Each holds those before it too.
enum class Maps : uint8_t { none, baseColor, allButOcclusion, all };

/// What an export can keep besides triangles.
struct Holds {
    bool hierarchy = false;
    bool nearestFilters = false;
    bool pointsAndLines = false;
    bool lines = false;
    bool vertexColors = false;
    bool materials = false;
    Maps maps = Maps::none;
    bool sidesAndCutoffs = false;
};

/// Adds one note that lists all that the scene has and the export lacks, if there is any.
void noteLosses(const Scene& scene, const Snapshot& snapshot, std::string_view format, const Holds& holds,
                Notes& notes);

} // namespace scene
