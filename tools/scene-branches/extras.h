#pragma once

#include "libscene/core/scene.h"

// Edits to extras, which are JSON and so are only text to libscene.
namespace scene::cli {

struct Extra {
    std::string key;
    /// JSON text, or empty to remove the key.
    std::string value;
};

/// `KEY=VALUE`. A value that is not JSON is a string. Throws Error for a key that the tools keep their own data under.
Extra parseExtra(std::string_view text);
Extra parseExtraRemoval(std::string_view key);

/// Other stages stay as they were. Throws Error, naming the node, if its extras are not an object.
void setExtras(Scene& scene, std::span<const NodeId> nodes, std::span<const Extra> extras);

/// Removes the extras of all that is not a node, apart from the names of morph targets.
void stripFileExtras(Scene& scene);

} // namespace scene::cli
