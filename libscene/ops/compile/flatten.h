#pragma once

#include "libscene/ops/compile.h"
#include "libscene/query/geometry.h"

namespace scene::compile {

/// One copy of a mesh.
struct MeshUse {
    MeshId mesh;
    /// The node that drew it.
    NodeId node;
    /// Without the last row, since there may be millions.
    glm::dmat4x3 anchorFromMeshRows{1};

    Mat4 anchorFromMesh() const { return Mat4(anchorFromMeshRows); }
};

/// The geometry that stands still relative to a node that stays, its anchor.
struct Group {
    /// None for the stage.
    NodeId anchor;
    std::vector<MeshUse> uses;
    /// Whether the anchor's own mesh is among the uses.
    bool takesOwnMesh = false;
    /// Or else that mesh, if it may be improved but is tied to the node's space: by a skin or morphs, for example.
    MeshId unbakedMesh;
};

/// A node that stays while its parent goes.
struct Reparenting {
    NodeId node;
    NodeId anchor;
    Mat4 anchorFromParent{1};
};

struct Flattening {
    std::vector<Group> groups;
    std::vector<Reparenting> reparentings;
    /// The nodes that go, parents first.
    std::vector<NodeId> dissolved;
    /// One node for each mesh of the groups.
    std::vector<NodeId> meshUsers;
};

/// The thickness of a volume follows its node's scale, so no scale may be baked into such a primitive or out of it.
bool drawsVolume(const Scene& scene, const Primitive& primitive);

/// Decides what stays in independent branches and in their detail levels. Unless `rootsStay`, they are the stage's
/// roots.
Flattening flatten(const Geometry& geometry, std::span<const NodeId> branches, bool rootsStay,
                   const CompileOptions& options);

} // namespace scene::compile
