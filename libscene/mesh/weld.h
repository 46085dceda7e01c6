#pragma once

#include <cstdint>
#include <span>
#include <vector>

// Finding equal vertices, and renumbering those that stay.
namespace scene {

/// One tightly packed value for each vertex. An empty stream does not count.
struct VertexStream {
    VertexStream(const void* first, size_t size) : values(first), valueSize(size) {}
    template <class T>
    VertexStream(const std::vector<T>& all) : VertexStream(all.empty() ? nullptr : all.data(), sizeof(T)) {}

    const void* values;
    size_t valueSize;
};

/// Renumbers `indices` by first use, so that vertices with the same bytes in every stream become one, and unused ones
/// go. Returns an old index for each new vertex. At least one stream must count.
std::vector<uint32_t> weld(std::vector<uint32_t>& indices, size_t vertexCount, std::vector<VertexStream> streams);

/// The same without joining any, which orders vertices as a GPU fetches them. `indices` are whole triangles.
std::vector<uint32_t> orderByFirstUse(std::span<uint32_t> indices, size_t vertexCount);

/// For each vertex, the first that has the same bytes in every stream.
std::vector<uint32_t> firstEqualVertices(size_t vertexCount, std::vector<VertexStream> streams);

/// The values at `indices`, or none if there are no values.
template <class Values>
auto picked(const Values& values, std::span<const uint32_t> indices) {
    std::vector<typename Values::value_type> result(values.empty() ? 0 : indices.size());
    for (size_t place = 0; place < result.size(); ++place)
        result[place] = values[indices[place]];
    return result;
}

} // namespace scene
