#pragma once

#include "libscene/edit/build.h"

namespace scene {

/// One tightly packed value for each vertex.
struct VertexStream {
    const void* values;
    size_t valueSize;
};

/// Renumbers `indices` so that vertices with the same bytes in every stream become one, and unused ones go. Returns the
/// old index of each new vertex.
std::vector<uint32_t> weld(std::vector<uint32_t>& indices, size_t vertexCount, std::span<const VertexStream> streams);

/// The same elements with equal vertices made one. Without indices, the vertices are taken in order. An array that is
/// not as long as the positions is left out.
Vertices welded(const Vertices& loose);

} // namespace scene
