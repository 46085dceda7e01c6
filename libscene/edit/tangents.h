#pragma once

#include "libscene/core/scene.h"

namespace scene {

/// Whether glTF asks the primitives that take this material for tangents. Viewers work them out only for a normal map.
bool needsTangents(const Material& material);

/// Gives a primitive with positions, normals and texture coordinates a TANGENT along its u axis. Where that has no
/// direction, any across the normal does.
void addTangents(Scene& scene, Primitive& primitive);

} // namespace scene
