#pragma once

#include "libscene/core/scene.h"

namespace scene {

/// Turns names that fit one pattern into another.
class Renaming {
public:
    /// In `from`, `*` is any text, as short as will fit, and the rest stands for itself. In `to`, each `*` is the text
    /// of the next star of `from`, `{name}` the whole old name, `{index}` the node's index and `{n}` a count from 1.
    /// Throws Error if `to` has more stars than `from`.
    Renaming(std::string from, std::string to);

    /// Nothing if `name` does not fit.
    std::optional<std::string> apply(std::string_view name, NodeId node, size_t count) const;

private:
    std::optional<std::vector<std::string_view>> starsIn(std::string_view name) const;

    std::string from_;
    std::string to_;
};

/// Renames those of `nodes` that fit, counting them in order. Other stages stay as they were. Returns how many fitted.
size_t renameNodes(Scene& scene, std::span<const NodeId> nodes, const Renaming& renaming);

} // namespace scene
