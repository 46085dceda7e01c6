#pragma once

#include "libscene/core/scene.h"

namespace scene {

/// Whether glTF asks the primitives that take this material for tangents. Viewers work them out only for a normal map.
bool needsTangents(const Material& material);

/// The set of texture coordinates that tangents follow: that of the first map that needs them, if there is one.
std::optional<uint32_t> tangentSetOf(const Material& material);

/// Gives a primitive and its morph targets MikkTSpace's tangents for the texture coordinates `set`, which it has.
/// Triangles without normals get flat ones too. A vertex whose corners come to differ is copied to the end, and the
/// primitive then becomes an uncompressed list. Throws Error on corrupt data, and for points and lines without normals.
void addTangents(Scene& scene, Primitive& primitive, uint32_t set);

} // namespace scene
