#pragma once

#include "libscene/edit/vertex_data.h"

namespace scene::compile {

struct MergeInput {
    const VertexData* data = nullptr;
    Mat4 matrix{1};
};

/// Bakes each input's matrix into it, and joins and welds the inputs, which are of one batch. Mirrored triangles are
/// turned to face the same way as before. Throws Error if the result would pass `limits::decodedBytes`.
VertexData merge(std::span<const MergeInput> inputs);

} // namespace scene::compile
