#pragma once

#include "libscene/core/scene.h"

namespace scene {

/// A change to one key of a node's extras.
struct Extra {
    /// Removes the key. Throws Error for one that libscene keeps its own data under.
    explicit Extra(std::string_view name);
    /// Sets it. Text that is not JSON is a string.
    Extra(std::string_view name, std::string_view text);

    std::string key;
    /// JSON text, or empty to remove the key.
    std::string value;
};

/// Other stages stay as they were. Throws Error, naming the node, if its extras are not an object.
void setExtras(Scene& scene, std::span<const NodeId> nodes, std::span<const Extra> extras);

/// Removes the extras of all that is not a node, apart from the names of morph targets.
void stripFileExtras(Scene& scene);

} // namespace scene
