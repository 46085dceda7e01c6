#pragma once

#include "libscene/core/scene.h"

#include <set>

// Giving geometry its materials. A mesh whose users come to differ is copied, sharing its vertices. A primitive that
// lacks the texture coordinates that its new material reads gets zeros, as viewers assume and the format requires.
// It gets tangents too where the material needs them; if it has no normals for that, Error is thrown.
namespace scene {

/// Gives each primitive without a material of its own that of the closest node at or above it, or none. Materials that
/// nodes hand down get unique names, since files store them by name. The operations that relink nodes call this
/// themselves. Free when no node has a material.
void updateMaterialInheritance(Scene& scene);

/// Makes `material` that of every primitive in `branches` and their detail levels; with `inherit`, makes the branches'
/// roots hand it down instead. Other nodes and other stages keep their look.
void assignMaterial(Scene& scene, std::span<const NodeId> branches, MaterialId material, bool inherit);

/// The same for only those primitives that have one of the `old` materials.
void replaceMaterials(Scene& scene, std::span<const NodeId> branches, const std::set<MaterialId>& old,
                      MaterialId material);

} // namespace scene
