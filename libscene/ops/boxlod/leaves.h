#pragma once

#include "libscene/ops/boxlod/surfaces.h"

namespace scene::boxlod {

/// What gets a box at the finest box level: a mesh node, or one copy of an instanced one.
struct Leaf {
    NodeId node;
    uint32_t copy = 0;
    /// How deep the hierarchy forks between the previous leaf and this one.
    uint32_t fork = 0;
    /// Whether an animation moves, deforms or hides it within its object.
    bool animated = false;
    bool shownAtRest = true;
    /// In world space, with the object's parent at rest.
    Box bounds;
    Appearance appearance;
};

/// What one ladder stands in for.
struct Object {
    /// Siblings.
    std::vector<NodeId> roots;
    /// In depth-first order.
    std::vector<Leaf> leaves;
    std::vector<NodeId> lights;
    size_t triangles = 0;
    size_t drawCalls = 0;
};

/// What `roots` draw, or may draw once an animation shows it, as leaves that are not measured yet. Roots that draw
/// nothing are left out. `visibilityAnimated` says by node index whose visibility is animated.
Object findLeaves(const Geometry& geometry, std::span<const NodeId> roots, const std::vector<bool>& visibilityAnimated);

/// Each distinct part that the leaves draw.
std::vector<const Part*> partsOf(const Geometry& geometry, std::span<const Object> objects);

/// Fills in the bounds and the appearances, at rest.
void measureLeaves(const Geometry& geometry, const Surfaces& surfaces, std::span<Leaf> leaves);

/// The leaf's one copy of its node's geometry.
Drawn drawnBy(const Geometry& geometry, const Leaf& leaf);

/// Some of an object's leaves, which share a box.
struct Members {
    std::span<const Leaf> leaves;
    std::span<const uint32_t> indices;

    size_t size() const { return indices.size(); }
    const Leaf& operator[](size_t member) const { return leaves[indices[member]]; }
    Box bounds() const;
    Appearance appearance() const;
};

} // namespace scene::boxlod
