#pragma once

#include "libscene/query/geometry.h"
#include "libscene/query/traverse.h"

namespace scene {

/// The tight box around transformed points. Vectorised; its error is a float's, of the points' own size.
Box boundsOf(std::span<const Vec3f> points, const Mat4& matrix);

/// Grows `box` to hold a node's geometry tightly, in the space that `spaceFromWorld` leads to. Shapes that lie inside
/// it already cost no more than their corners.
void addBounds(Box& box, const Drawn& drawn, const Mat4& spaceFromWorld = Mat4(1));

/// The tight world box around what `branches` draw. Empty if they draw nothing.
Box drawnBounds(const Geometry& geometry, std::span<const NodeId> branches, const Display& display = {});

/// By node index, a world box that holds all that the node's branch can draw: hidden parts and every detail level too.
/// It comes from the corners of each shape's box, so it is quick and not tight. For culling and for coverage.
std::vector<Box> looseBranchBounds(const Geometry& geometry);

} // namespace scene
