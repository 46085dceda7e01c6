#include "formats/conventions/weld.h"

#include <meshoptimizer.h>

#include <algorithm>
#include <numeric>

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

Vertices welded(const Vertices& loose) {
    Vertices result;
    const auto forEachArray = [&](const auto& action) {
        const auto ifWhole = [&](const auto& from, auto& into) {
            if (from.size() == loose.positions.size())
                action(from, into);
        };
        ifWhole(loose.positions, result.positions);
        ifWhole(loose.normals, result.normals);
        ifWhole(loose.texCoords, result.texCoords);
        ifWhole(loose.colors, result.colors);
    };
    std::vector<VertexStream> streams;
    forEachArray([&](const auto& from, auto& /*into*/) { streams.push_back({from.data(), sizeof from.front()}); });
    result.indices = loose.indices;
    if (result.indices.empty()) {
        result.indices.resize(loose.positions.size());
        std::iota(result.indices.begin(), result.indices.end(), 0);
    }
    const std::vector<uint32_t> kept = weld(result.indices, loose.positions.size(), streams);
    forEachArray([&](const auto& from, auto& into) {
        into.reserve(kept.size());
        for (const uint32_t vertex : kept)
            into.push_back(from[vertex]);
    });
    return result;
}

} // namespace scene
