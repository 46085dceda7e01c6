#pragma once

#include "libscene/ops/compile/flatten.h"

namespace scene::compile {

inline constexpr size_t usesPerTask = 8192;

/// Instances cannot shear, and renderers do not turn their triangles round for a mirror.
bool canInstance(const Mat4& matrix);

/// Where the copies of a mesh stand.
struct Instances {
    /// That of the node that draws them. It is all that a single copy needs.
    Trs placement;
    std::vector<Vec3f> translations;
    std::vector<Vec4f> rotations;
    std::vector<Vec3f> scales;
};

/// The uses at `places`, which can be instanced, for a mesh that must be drawn with the transform `own`.
Instances instancesOf(std::span<const MeshUse> uses, std::span<const uint32_t> places, const Trs& own);

/// Stores what differs from the identity, and returns a node's `instances`.
Attributes addInstances(Scene& scene, Instances instances);

} // namespace scene::compile
