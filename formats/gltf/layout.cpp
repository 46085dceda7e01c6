#include "formats/gltf/layout.h"

#include "libscene/base/limits.h"

namespace scene::gltf {
namespace {

bool isComponent(Component component) {
    return (component >= Component::i8 && component <= Component::u16) || component == Component::u32 ||
           component == Component::f32;
}

void checkView(const Scene& scene, ViewId id) {
    const BufferView& view = scene.views[id];
    const auto checkRange = [&](BufferId buffer, size_t offset, size_t size) {
        if (offset + size > scene.buffers[buffer].size)
            throw Error(At("/bufferViews/{}", id.index), "ends at byte {} of a buffer of {}", offset + size,
                        scene.buffers[buffer].size);
    };
    checkRange(view.buffer, view.offset, view.size);
    if (view.stride > UINT16_MAX)
        throw Error(Code::pastLimit, At("/bufferViews/{}/byteStride", id.index), "{} is too large", view.stride);
    const BufferId holder = view.meshopt ? view.meshopt->buffer : view.buffer;
    if (!scene.buffers[holder].data.bytes)
        throw Error(At("/buffers/{}", holder.index),
                    "has no URI and no binary chunk, but /bufferViews/{} needs its bytes", id.index);
    if (view.meshopt)
        checkRange(view.meshopt->buffer, view.meshopt->offset, view.meshopt->size);
}

void checkAccessor(const Scene& scene, AccessorId id) {
    const Accessor& accessor = scene.accessors[id];
    if (!isComponent(accessor.component) || (accessor.sparse && !isComponent(accessor.sparse->indexComponent)))
        throw Error(At("/accessors/{}", id.index), "its componentType is none of glTF's");
    const auto checkRange = [&](ViewId view, size_t offset, size_t size) {
        if (!view)
            throw Error(At("/accessors/{}/sparse", id.index), "needs both indices and values");
        if (offset + size > scene.views[view].size)
            throw Error(At("/accessors/{}", id.index), "ends at byte {} of a view of {}", offset + size,
                        scene.views[view].size);
    };
    if (accessor.view) {
        const size_t stride = scene.views[accessor.view].stride;
        if (stride != 0 && stride < elementSize(accessor))
            throw Error(At("/accessors/{}", id.index), "its elements are larger than its view's stride");
        checkRange(accessor.view, accessor.offset, extentInView(accessor, stride));
    }
    if (const auto& sparse = accessor.sparse) {
        checkRange(sparse->indexView, sparse->indexOffset, sparse->count * componentSize(sparse->indexComponent));
        checkRange(sparse->valueView, sparse->valueOffset, sparse->count * elementSize(accessor));
    }
}

/// An accessor without a view holds zeros or Draco data, and its count is only a claim.
void checkClaims(const Scene& scene) {
    const size_t allowed = limits::expansionOf(storedBytes(scene));
    size_t claimed = 0;
    for (const AccessorId id : scene.accessors.ids())
        if (const Accessor& accessor = scene.accessors[id];
            !accessor.view && (claimed += accessor.count * elementSize(accessor)) > allowed)
            throw Error(Code::pastLimit, At("/accessors/{}", id.index),
                        "expands past the limit of {} bytes for a file of this size", allowed);
}

} // namespace

size_t storedBytes(const Scene& scene) {
    size_t stored = 0;
    for (const BufferId buffer : scene.buffers.ids())
        stored += scene.buffers[buffer].data.bytes ? scene.buffers[buffer].size : 0;
    return stored;
}

void checkLayout(const Scene& scene) {
    for (const ViewId view : scene.views.ids())
        checkView(scene, view);
    for (const AccessorId accessor : scene.accessors.ids())
        checkAccessor(scene, accessor);
    checkClaims(scene);
    for (const MeshId mesh : scene.meshes.ids())
        for (const Primitive& primitive : scene.meshes[mesh].primitives)
            if (primitive.mode > PrimitiveMode::triangleFan)
                throw Error(At("/meshes/{}", mesh.index), "a primitive's mode must be 0 to 6");
    for (const AnimationId id : scene.animations.ids())
        for (const Channel& channel : scene.animations[id].channels)
            if (channel.curve >= scene.animations[id].curves.size())
                throw Error(At("/animations/{}", id.index), "a channel uses sampler {}, which does not exist",
                            channel.curve);
}

} // namespace scene::gltf
