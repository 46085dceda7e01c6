#include "formats/gltf/compress.h"
#include "formats/gltf/compression.h"
#include "libscene/base/parallel.h"
#include "libscene/edit/build.h"
#include "libscene/query/accessor.h"
#include "libscene/query/collect.h"

#include <algorithm>
#include <map>

namespace scene::gltf {
namespace {

struct Request {
    AccessorId accessor;
    MeshoptMode mode = MeshoptMode::attributes;
    Usage usage = Usage::attribute;
    auto operator<=>(const Request&) const = default;
};

/// Calls `work(accessor, request)` for each accessor that is to be compressed.
template <class Work>
void forEachAccessor(Scene& scene, std::span<const NodeId> branches, const Work& work) {
    const auto visit = [&](Attributes& attributes, Usage usage) {
        for (Attribute& attribute : attributes)
            // The codec takes multiples of four bytes, and only vertices can be padded.
            if (usage == Usage::attribute || elementSize(scene.accessors[attribute.accessor]) % 4 == 0)
                work(attribute.accessor, Request{attribute.accessor, MeshoptMode::attributes, usage});
    };
    for (const auto& [mesh, uses] : collectObjects(scene, branches).meshes) {
        const Pin& pin = scene.meshes[mesh].pin;
        if (pin.holds(Dependency::vertexData))
            continue;
        for (Primitive& primitive : scene.meshes.edit(mesh).primitives) {
            if (primitive.draco)
                continue;
            visit(primitive.attributes, Usage::attribute);
            for (Attributes& target : primitive.targets)
                visit(target, Usage::attribute);
            if (AccessorId& indices = primitive.indices) {
                // The codec for triangles may start each at another corner.
                const bool triangles = primitive.mode == PrimitiveMode::triangles &&
                                       scene.accessors[indices].count % 3 == 0 && !primitive.foreign &&
                                       !pin.holds(Dependency::vertexOrder);
                work(indices, {indices, triangles ? MeshoptMode::triangles : MeshoptMode::indices, Usage::indices});
            }
        }
    }
    for (const NodeId node : collectNodes(scene.nodes, branches))
        if (!scene.nodes.traits(node).instances.empty())
            visit(scene.nodes.editTraits(node).instances, Usage::other);
}

/// A copy of the accessor with a view of its own, laid out as the codec needs it.
AccessorId addPacked(Scene& scene, const Request& request) {
    Accessor accessor = scene.accessors[request.accessor];
    Bytes elements = readElements(scene, request.accessor);
    if (request.usage == Usage::indices && accessor.component == Component::u8) {
        const Array<uint8_t> narrow = elements.as<uint8_t>();
        elements = Bytes::owning(std::vector<uint16_t>(narrow.begin(), narrow.end()));
        accessor.component = Component::u16;
    }
    const AccessorId packed = addAccessor(scene, elements, {accessor.type, accessor.component}, request.usage);
    accessor.view = scene.accessors[packed].view;
    accessor.offset = 0;
    accessor.sparse.reset();
    accessor.decoded = {};
    scene.accessors.edit(packed) = std::move(accessor);
    return packed;
}

/// The view's own buffer takes the compressed bytes, and the view takes the next free place in `fallback`.
void storeCompressed(Scene& scene, ViewId id, MeshoptStream stream, const Bytes& compressed, BufferId fallback) {
    const Bytes plain = bytesOf(scene, id);
    BufferView& view = scene.views.edit(id);
    stream.buffer = std::exchange(view.buffer, fallback);
    stream.size = compressed.size();
    scene.buffers.edit(stream.buffer) = {.size = compressed.size(), .data = {.bytes = compressed}};
    view.offset = (scene.buffers[fallback].size + 3) / 4 * 4;
    view.meshopt = stream;
    view.decoded = plain;
    scene.buffers.edit(fallback).size = view.offset + view.size;
}

} // namespace

void compressWithMeshopt(Scene& scene, std::span<const NodeId> branches) {
    // A file cannot mix the two names of the extension.
    const bool khronos = std::ranges::count(scene.requiredExtensions, "KHR_meshopt_compression") > 0;
    std::map<Request, AccessorId> copies;
    std::vector<std::pair<ViewId, MeshoptStream>> streams;
    forEachAccessor(scene, branches, [&](AccessorId& accessor, const Request& request) {
        AccessorId& copy = copies[request];
        if (!copy) {
            copy = addPacked(scene, request);
            const Accessor& packed = scene.accessors[copy];
            const size_t stride = scene.views[packed.view].size / packed.count;
            streams.emplace_back(
                packed.view,
                MeshoptStream{.stride = stride, .count = packed.count, .mode = request.mode, .khronos = khronos});
        }
        accessor = copy;
    });
    if (streams.empty())
        return;

    std::vector<Bytes> compressed(streams.size());
    parallelFor(streams.size(), 4, [&](size_t index) {
        compressed[index] = encodeMeshopt(bytesOf(scene, streams[index].first), streams[index].second);
    });
    requireExtension(scene, khronos ? "KHR_meshopt_compression" : "EXT_meshopt_compression");
    const BufferId fallback = scene.buffers.add({.fallback = true});
    for (size_t index = 0; index < streams.size(); ++index)
        storeCompressed(scene, streams[index].first, streams[index].second, compressed[index], fallback);
}

} // namespace scene::gltf
