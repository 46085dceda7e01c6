#pragma once

#include "libscene/render/material_cache.h"
#include "libscene/render/renderer.h"

#include <glm/ext/matrix_float3x3.hpp>

namespace scene::render {

/// One copy of one primitive, placed relative to the eye so that floats are enough wherever the scene stands.
struct Draw {
    Draw(NodeId drawnNode, const Shape& drawnShape, const MaterialBinding& drawnBinding, const Mat4& eyeFromShape);

    const ShadingMaterial& material() const { return *binding->material; }

    const Shape* shape;
    const MaterialBinding* binding;
    NodeId node;
    /// Zero, unless the shape's own vertices lie far from zero.
    Vec3f origin{0};
    glm::mat3 linear;
    Vec3f offset{0};
    glm::mat3 normalMatrix;
    /// -1 if `linear` turns counter-clockwise triangles clockwise, and else 1.
    float handedness;
};

/// The draw action: what `shot` shows, in the order of the traversal, less the branches that lie outside its view.
/// `branchBounds` come from `looseBranchBounds`.
std::vector<Draw> collectDraws(const Shot& shot, std::span<const Box> branchBounds, MaterialCache& materials,
                               DrawStats& stats);

} // namespace scene::render
