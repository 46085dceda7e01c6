#pragma once

#include "libscene/core/gltf/kinds.h"
#include "libscene/ops/diff.h"

namespace scene::gltf {

/// A `Difference`, before its object is given a name and a path.
struct ObjectChange {
    Change change;
    Address object;
    std::vector<std::string> what;
};

/// Pairs the objects of two files, and compares each pair.
std::vector<ObjectChange> compareObjects(const Scene& before, const Scene& after);

} // namespace scene::gltf
