#include "formats/gltf/compression.h"
#include "libscene/base/limits.h"

#include <meshoptimizer.h>

namespace scene::gltf {
namespace {

/// The library asserts these instead of returning an error.
bool isWellFormed(const MeshoptStream& stream) {
    const size_t stride = stream.stride;
    if (stream.mode != MeshoptMode::attributes)
        return (stride == 2 || stride == 4) && stream.filter == MeshoptFilter::none &&
               (stream.mode == MeshoptMode::indices || stream.count % 3 == 0);
    switch (stream.filter) {
        case MeshoptFilter::octahedral:
        case MeshoptFilter::color: return stride == 4 || stride == 8;
        case MeshoptFilter::quaternion: return stride == 8;
        default: return stride > 0 && stride <= 256 && stride % 4 == 0;
    }
}

/// Why the installed library cannot decode a stream, if it cannot.
std::optional<std::string_view> missingSupport(const Bytes& compressed, const MeshoptStream& stream) {
    constexpr auto versionOneHeader = std::byte{0xa1};
    if (MESHOPTIMIZER_VERSION < 250 && stream.filter == MeshoptFilter::color)
        return "its colour filter needs these tools built with meshoptimizer 0.25 or later";
    if (MESHOPTIMIZER_VERSION < 230 && stream.mode == MeshoptMode::attributes && !compressed.empty() &&
        compressed[0] == versionOneHeader)
        return "its codec, version 1, needs these tools built with meshoptimizer 0.23 or later";
    return std::nullopt;
}

void applyFilter(std::span<unsigned char> data, const MeshoptStream& stream) {
    switch (stream.filter) {
        case MeshoptFilter::octahedral: meshopt_decodeFilterOct(data.data(), stream.count, stream.stride); break;
        case MeshoptFilter::quaternion: meshopt_decodeFilterQuat(data.data(), stream.count, stream.stride); break;
        case MeshoptFilter::exponential: meshopt_decodeFilterExp(data.data(), stream.count, stream.stride); break;
#if MESHOPTIMIZER_VERSION >= 250
        case MeshoptFilter::color: meshopt_decodeFilterColor(data.data(), stream.count, stream.stride); break;
#endif
        default: break;
    }
}

/// The library keeps its format versions in globals. These are the ones that both glTF extensions allow.
void chooseVersions() {
    [[maybe_unused]] static const bool chosen = (meshopt_encodeVertexVersion(0), meshopt_encodeIndexVersion(1), true);
}

} // namespace

Bytes decodeMeshopt(const Bytes& compressed, const MeshoptStream& stream, bool filtered) {
    if (!isWellFormed(stream))
        throw Error("its meshopt mode, filter, count and stride do not go together");
    if (const auto reason = missingSupport(compressed, stream))
        throw Error("{}", *reason);
    // No codec gets near this ratio, so a short stream cannot make us allocate much.
    if (stream.count * stream.stride > std::min(limits::decodedBytes, 4096 * compressed.size()))
        throw Error(Code::pastLimit, "its meshopt data claims to expand to {} bytes, which is past the limit",
                    stream.count * stream.stride);
    std::vector<unsigned char> data(stream.count * stream.stride);
    const std::array<int (*)(void*, size_t, size_t, const unsigned char*, size_t), 3> decoders{
        meshopt_decodeVertexBuffer, meshopt_decodeIndexBuffer, meshopt_decodeIndexSequence};
    const auto decode = decoders[static_cast<size_t>(stream.mode)];
    if (decode(data.data(), stream.count, stream.stride, compressed.as<unsigned char>().data(), compressed.size()) != 0)
        throw Error("its meshopt data is corrupt");
    if (filtered)
        applyFilter(data, stream);
    return Bytes::owning(std::move(data));
}

Bytes encodeMeshopt(const Bytes& elements, const MeshoptStream& stream) {
    chooseVersions();
    std::vector<unsigned char> data;
    if (stream.mode == MeshoptMode::attributes) {
        data.resize(meshopt_encodeVertexBufferBound(stream.count, stream.stride));
        data.resize(meshopt_encodeVertexBuffer(data.data(), data.size(), elements.data(), stream.count, stream.stride));
        return Bytes::owning(std::move(data));
    }
    const auto widened = [](const auto& values) { return std::vector<uint32_t>(values.begin(), values.end()); };
    const std::vector<uint32_t> indices =
        stream.stride == 2 ? widened(elements.as<uint16_t>()) : widened(elements.as<uint32_t>());
    if (stream.mode == MeshoptMode::triangles) {
        data.resize(meshopt_encodeIndexBufferBound(indices.size(), UINT32_MAX));
        data.resize(meshopt_encodeIndexBuffer(data.data(), data.size(), indices.data(), indices.size()));
    } else {
        data.resize(meshopt_encodeIndexSequenceBound(indices.size(), UINT32_MAX));
        data.resize(meshopt_encodeIndexSequence(data.data(), data.size(), indices.data(), indices.size()));
    }
    return Bytes::owning(std::move(data));
}

void attachMeshopt(std::span<BufferView> views, std::span<const Buffer> buffers) {
    for (size_t index = 0; index < views.size(); ++index) {
        if (!views[index].meshopt)
            continue;
        const MeshoptStream stream = *views[index].meshopt;
        views[index].decoded =
            LazyBytes([index, stream, view = views[index], packed = buffers[stream.buffer.index].data.bytes,
                       fallback = buffers[views[index].buffer.index].data.bytes] {
                const Bytes compressed = packed.get().slice(stream.offset, stream.size);
                if (fallback && missingSupport(compressed, stream))
                    return fallback.get().slice(view.offset, view.size);
                try {
                    return decodeMeshopt(compressed, stream);
                } catch (const Error& error) {
                    throw error.within(fmt::format("/bufferViews/{}", index));
                }
            });
    }
}

} // namespace scene::gltf
