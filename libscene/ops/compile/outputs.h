#pragma once

#include "libscene/ops/compile.h"
#include "libscene/ops/compile/flatten.h"
#include "libscene/ops/compile/geometry_pool.h"

namespace scene::compile {

/// What one node is to draw.
struct Output {
    MeshId mesh;
    /// In the anchor's space.
    Trs placement;
    Attributes instances;
    /// That of a node that it comes from. Empty if it merges different meshes.
    std::string name;
    /// Whether it replaces the anchor's unbaked mesh.
    bool inPlace = false;
};

/// Decides for each group which meshes are instanced and which are merged, and adds the meshes and the instances'
/// accessors to the scene. Nodes are left alone.
std::vector<std::vector<Output>> addOutputs(Scene& scene, GeometryPool pool, std::span<const Group> groups,
                                            const CompileOptions& options);

} // namespace scene::compile
