#pragma once

#include "libscene/core/gltf/header.h"
#include "libscene/core/gltf/objects.h"

#include <map>

// The last check that no edit has made an extension false.
namespace scene::gltf {

/// The hints that a scene's edits have outdated.
struct StaleHints {
    /// The present text of each object that held one, without it.
    std::map<Address, std::string> texts;
    /// Those that were only declared.
    NameSet declarations;
};

/// `notes` name each. Throws Error if the vertices of a mesh were reordered under an extension that is no mere hint.
StaleHints findStaleHints(const Scene& scene, const Context& context, Notes& notes);

} // namespace scene::gltf
