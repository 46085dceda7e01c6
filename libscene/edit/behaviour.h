#pragma once

#include "libscene/core/scene.h"

#include <set>

namespace scene {

/// What decides when a group and its children are drawn. Settings that are left empty stay as they are.
struct Behaviour {
    std::optional<bool> visible;
    std::optional<uint32_t> mask;
    std::optional<bool> optimize;
    /// A switch: these children are shown and the others hidden. A child counts for the helpers above it.
    std::optional<std::set<NodeId>> shownChildren;
    /// One for each child in order. Children past the list are always drawn.
    std::optional<std::vector<CoverageRange>> ranges;

    bool operator==(const Behaviour&) const = default;
};

/// Sets it on each of `groups`. Other stages stay as they were.
Notes setBehaviour(Scene& scene, std::span<const NodeId> groups, const Behaviour& behaviour);

} // namespace scene
