#pragma once

#include "libscene/base/text.h"
#include "libscene/core/scene.h"

namespace scene {

struct Matches {
    /// In depth-first order.
    std::vector<NodeId> nodes;
    /// The selectors that matched nothing.
    std::vector<std::string> unmatched;
};

/// The nodes of the current stage that match one of `select` (all, if it is empty) and none of `exclude`.
/// docs/command-line.md gives the forms.
Matches matchNodes(const Scene& scene, std::span<const std::string> select, std::span<const std::string> exclude = {});

/// Whether `name` is `pattern` exactly, or fits it as a glob.
bool matchesName(const std::string& pattern, const std::string& name);

} // namespace scene
