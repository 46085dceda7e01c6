#pragma once

#include "libscene/core/scene.h"

namespace scene::cli {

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

/// "; did you mean 'a' or 'b'?" with those of `names` that are close to `typed`, or nothing if none is.
std::string suggestion(std::string_view typed, std::span<const std::string_view> names);

} // namespace scene::cli
