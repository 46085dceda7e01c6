#pragma once

#include "libscene/core/scene.h"

namespace scene {

/// Where one copy of a model goes.
struct Site {
    std::string name;
    Trs transform;
    /// A JSON object for its root, or empty.
    std::string extras;
};

/// Replaces the current stage by one copy of it at each site, under a root of the site's name. The copies share meshes
/// and materials, and each has its own detail levels, skeletons and animation channels. Returns those roots. Throws
/// Error if there are no sites, or if there would be too many nodes.
std::vector<NodeId> scatter(Scene& scene, std::span<const Site> sites);

} // namespace scene
