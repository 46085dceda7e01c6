#include "formats/common/weld.h"

#include <meshoptimizer.h>

#include <algorithm>

namespace scene {

std::vector<uint32_t> weld(std::vector<uint32_t>& indices, size_t vertexCount, std::span<const VertexStream> streams) {
    // meshoptimizer wants whole triangles, and at most 16 streams: each round's result is a stream of the next.
    constexpr size_t streamsInRound = 15;
    const size_t indexCount = indices.size();
    indices.resize((indexCount + 2) / 3 * 3, indices.empty() ? 0 : indices.back());
    std::vector<uint32_t> remap;
    size_t keptCount = 0;
    for (size_t first = 0; first < streams.size(); first += streamsInRound) {
        std::vector<meshopt_Stream> round;
        for (const VertexStream& stream : streams.subspan(first, std::min(streamsInRound, streams.size() - first)))
            round.push_back({stream.values, stream.valueSize, stream.valueSize});
        if (first > 0)
            round.push_back({remap.data(), sizeof(uint32_t), sizeof(uint32_t)});
        std::vector<uint32_t> next(vertexCount);
        keptCount = meshopt_generateVertexRemapMulti(next.data(), indices.data(), indices.size(), vertexCount,
                                                     round.data(), round.size());
        remap = std::move(next);
    }
    indices.resize(indexCount);

    std::vector<uint32_t> kept(keptCount);
    for (uint32_t& index : indices) {
        kept[remap[index]] = index;
        index = remap[index];
    }
    return kept;
}

} // namespace scene
