#pragma once

#include "libscene/core/transform.h"
#include "libscene/ops/vertex_data.h"

namespace scene::compile {

/// Leads from a grid of 16-bit integers to `bounds`. Its scale is uniform, so that it leaves normals alone.
Trs gridAround(const Box& bounds);

/// Stores normals and tangents in 8 bits, and colours and texture coordinates from 0 to 1 in 16. With `onGrid`, the
/// positions are in a grid's space, and are rounded to it. Morph targets stay as they are.
void quantize(VertexData& data, bool onGrid);

/// Whether readers need KHR_mesh_quantization for the data.
bool needsQuantization(const VertexData& data);

} // namespace scene::compile
