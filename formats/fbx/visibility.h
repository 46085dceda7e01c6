#pragma once

#include "formats/fbx/rig.h"

// In glTF a hidden node hides all below it. In FBX each node says whether it inherits that, and Show is never
// inherited.
namespace scene::fbx {

/// When a node of the scene is shown.
struct Shown {
    bool ever = true;
    /// It is shown while all of these models are, whose visibility is animated.
    std::vector<const Object*> animated;

    bool always() const { return ever && animated.empty(); }
    bool at(const Take& take, double time) const;
    /// The start of `take`, and each time at which `at` changes. Empty if the take leaves it as it is at rest.
    std::vector<double> changesIn(const Take& take) const;
};

struct Visibility {
    /// For a node with all below it.
    Shown branch;
    /// Further, for its own geometry or light.
    Shown content;
};

/// For each of the rig's nodes.
std::vector<Visibility> visibilitiesOf(const Document& document, const Rig& rig, const std::vector<Take>& takes);

} // namespace scene::fbx
