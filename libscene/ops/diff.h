#pragma once

#include "libscene/core/scene.h"

// How two whole files differ, whatever their indices and wherever their bytes are.
namespace scene {

enum class Change : uint8_t { added, removed, moved, changed };

/// It tells of an object in the second scene, unless that was removed.
struct Difference {
    Change change;
    /// "node", "mesh", "material" and so on, or "file" for what lies outside all objects.
    std::string_view type;
    uint32_t index = 0;
    std::string name;
    /// What differs: JSON members, "bytes", or for a moved node "parent", "transform" and "scene".
    std::vector<std::string> what;
    /// For a node: its path, and if it was added or removed, the size of its branch.
    std::string path;
    size_t branchNodes = 0;
};

struct DiffOptions {
    /// Leaves out the nodes that were added or removed along with their parent.
    bool branchRootsOnly = false;
};

/// A change is listed once, for the object that holds it and not for its users; accessors count as part of their users.
/// Nodes come first, parents before children. Throws Error on corrupt geometry.
std::vector<Difference> diff(const Scene& before, const Scene& after, const DiffOptions& options = {});

} // namespace scene
