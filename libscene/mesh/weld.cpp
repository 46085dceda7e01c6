#include "libscene/mesh/weld.h"

#include <meshoptimizer.h>

#include <algorithm>
#include <numeric>

namespace scene {
namespace {

std::vector<uint32_t> applyRemap(std::span<uint32_t> indices, std::span<const uint32_t> remap, size_t keptCount) {
    std::vector<uint32_t> kept(keptCount);
    for (uint32_t& index : indices) {
        kept[remap[index]] = index;
        index = remap[index];
    }
    return kept;
}

} // namespace

std::vector<uint32_t> weld(std::vector<uint32_t>& indices, size_t vertexCount, std::vector<VertexStream> streams) {
    std::erase_if(streams, [](const VertexStream& stream) { return stream.values == nullptr; });
    // meshoptimizer wants whole triangles, and at most 16 streams: each round's result is a stream of the next.
    constexpr size_t streamsInRound = 15;
    const size_t indexCount = indices.size();
    indices.resize((indexCount + 2) / 3 * 3, indices.empty() ? 0 : indices.back());

    std::vector<uint32_t> remap;
    size_t keptCount = 0;
    for (size_t first = 0; first < streams.size(); first += streamsInRound) {
        std::vector<meshopt_Stream> round;
        for (size_t index = first; index < std::min(first + streamsInRound, streams.size()); ++index)
            round.push_back({streams[index].values, streams[index].valueSize, streams[index].valueSize});
        if (first > 0)
            round.push_back({remap.data(), sizeof(uint32_t), sizeof(uint32_t)});
        std::vector<uint32_t> next(vertexCount);
        keptCount = meshopt_generateVertexRemapMulti(next.data(), indices.data(), indices.size(), vertexCount,
                                                     round.data(), round.size());
        remap = std::move(next);
    }
    indices.resize(indexCount);
    return applyRemap(indices, remap, keptCount);
}

std::vector<uint32_t> orderByFirstUse(std::span<uint32_t> indices, size_t vertexCount) {
    std::vector<uint32_t> remap(vertexCount);
    const size_t count = meshopt_optimizeVertexFetchRemap(remap.data(), indices.data(), indices.size(), vertexCount);
    return applyRemap(indices, remap, count);
}

std::vector<uint32_t> firstEqualVertices(size_t vertexCount, std::vector<VertexStream> streams) {
    std::vector<uint32_t> welded(vertexCount);
    std::iota(welded.begin(), welded.end(), 0);
    std::vector<uint32_t> firsts = weld(welded, vertexCount, std::move(streams));
    for (size_t vertex = vertexCount; vertex-- > 0;)
        firsts[welded[vertex]] = static_cast<uint32_t>(vertex);
    return picked(firsts, welded);
}

} // namespace scene
