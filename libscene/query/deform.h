#pragma once

#include "libscene/query/geometry.h"

// The steps behind Geometry that move vertices.
namespace scene {

/// A skin in one pose.
struct Skeleton {
    /// Where the first joint stands. The matrices lead to offsets from it, which floats can hold at map coordinates.
    Vec3 origin{0};
    std::vector<Mat4> joints;
};

Skeleton poseSkeleton(const Pose& pose, SkinId skin);

/// Adds the primitive's weighted morph targets of one attribute to its values, if there are any.
template <class Vector>
void morph(const Scene& scene, const Primitive& primitive, std::span<const double> weights, std::string_view semantic,
           Array<Vector>& base);

/// Adds the primitive's weighted morph targets to the positions, normals and tangents in `shape`.
void applyMorphs(const Scene& scene, const Primitive& primitive, std::span<const double> weights, Shape& shape);

/// Moves them with the joints. A primitive without joints and weights follows the first joint.
void applySkin(const Scene& scene, const Primitive& primitive, const Skeleton& skeleton, Shape& shape);

/// The matrix of each copy that EXT_mesh_gpu_instancing's attributes describe.
std::vector<Mat4> instanceMatrices(const Scene& scene, const Attributes& instances);

} // namespace scene
