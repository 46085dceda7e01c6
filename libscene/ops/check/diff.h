#pragma once

#include "libscene/core/gltf/kinds.h"

namespace scene::gltf {

enum class Change : uint8_t { added, removed, moved, changed };

struct Difference {
    Change change;
    /// In the second scene, unless it was removed.
    Address object;
    /// What differs: JSON members, "bytes", or for a moved node "parent", "transform" and "scene".
    std::vector<std::string> what;
};

/// How two whole files differ, whatever their indices and wherever their bytes are. A change is listed once, for the
/// object that holds it and not for its users; accessors count as part of their users. Nodes come first, parents before
/// children. Throws Error on corrupt geometry.
std::vector<Difference> diff(const Scene& before, const Scene& after);

/// Empty if the object has none.
std::string_view nameOf(const Scene& scene, Address object);

} // namespace scene::gltf
