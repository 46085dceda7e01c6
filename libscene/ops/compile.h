#pragma once

#include "libscene/core/scene.h"
#include "libscene/picture/picture.h"

// The compile action: the same picture in fewer draw calls.
//
// Static transforms are flattened, primitives are merged by material, repeated meshes are instanced, and vertices are
// welded and ordered for the vertex cache. Nodes that mean something stay where they are in the world, and take in the
// geometry below them: animated ones, joints and their ancestors, those with any traits (cameras, lights, sounds,
// detail levels, visibility, masks, extras, extensions), named empty leaves, and `CompileOptions::keep`.
// What an extension has pinned is left as it is.
namespace scene {

struct CompileOptions {
    std::vector<NodeId> keep;
    /// False bakes every copy. Mirrored and sheared copies are always baked.
    bool instancing = true;
    /// Stores vertices in 8 and 16 bits, as KHR_mesh_quantization allows, where that changes nothing that is seen.
    bool quantize = false;
    /// For that, the size of an encoded image: `imageSize` in formats/image. Without it, images are taken to be large.
    std::function<std::optional<PixelSize>(std::span<const std::byte> encoded)> imageSize;
};

/// A primitive is one draw call at each node, however many instances that has.
struct DrawCost {
    uint64_t triangles = 0;
    uint64_t drawCalls = 0;
};

/// Of the whole current stage, as drawn at rest.
struct CompileReport {
    DrawCost before;
    DrawCost after;
    Notes notes;
};

/// Compiles each of the independent `branches`, whose roots stay. Other stages stay as they were. Throws Error on
/// corrupt geometry, or if a merged mesh would pass `limits::decodedBytes`.
CompileReport compileBranches(Scene& scene, std::span<const NodeId> branches, const CompileOptions& options = {});

/// The same for the whole current stage, across its roots.
CompileReport compileStage(Scene& scene, const CompileOptions& options = {});

/// The independent branches whose roots have the optimise flag, among the nodes of `branches`.
std::vector<NodeId> markedBranches(const Nodes& nodes, std::span<const NodeId> branches);

} // namespace scene
