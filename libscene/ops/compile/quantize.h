#pragma once

#include "libscene/ops/compile/precision.h"

namespace scene::compile {

/// A node that draws a compiled mesh.
struct MeshNode {
    NodeId node;
    /// Whether the mesh must stay in the node's space.
    bool isUnbaked = false;
    /// Whether compiling made the node, so that its transform is free to change.
    bool isNew = false;
};

/// Stores the nodes' meshes in integers, as far as their tolerances allow: positions on a grid of 16 bits, normals
/// and tangents in 8 or 16, and colours and texture coordinates from 0 to 1 in 16. Morph targets stay as they are.
void quantize(Scene& scene, std::span<const MeshNode> meshNodes, const ImageSizer& imageSize);

/// Stores the data, and requires KHR_mesh_quantization if readers need it for that.
Primitive addQuantized(Scene& scene, VertexData data);

} // namespace scene::compile
