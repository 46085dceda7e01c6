#pragma once

#include "libscene/core/scene.h"
#include "libscene/mesh/solid.h"

// Taking a slicer's negative volumes out of its parts.
namespace scene::threemf {

/// The triangles of a mesh that MeshReader made. Each one's paint is its primitive and its place there.
csg::Solid solidOf(const Scene& scene, MeshId mesh);

/// A new mesh without what lies in `cutters`, or the same if none comes near. None if nothing is left.
MeshId cut(Scene& scene, MeshId mesh, std::span<const csg::Solid> cutters);

} // namespace scene::threemf
