#include "formats/gltf/link.h"

#include "libscene/core/limits.h"
#include "libscene/query/collect.h"
#include "libscene/query/order.h"

#include <algorithm>

namespace scene::gltf {
namespace {

size_t storedBytes(const Scene& scene) {
    size_t stored = 0;
    for (const BufferId buffer : scene.buffers.ids())
        stored += scene.buffers[buffer].data.bytes ? scene.buffers[buffer].size : 0;
    return stored;
}

/// How often each node is reached, up to just past the limit: shared detail levels multiply. Peels off, in turn, the
/// nodes that no remaining node has as a child or a level, and refuses what stays, which hangs from a cycle.
std::vector<uint32_t> countUses(const Nodes& nodes) {
    std::vector<uint32_t> users(nodes.size());
    for (const NodeId node : nodes.ids()) {
        users[node.index] += nodes.parent(node) ? 1 : 0;
        for (const NodeId level : nodes.traits(node).levels)
            ++users[level.index];
    }
    std::vector<NodeId> free;
    std::vector<uint32_t> uses(nodes.size());
    for (const NodeId node : nodes.ids()) {
        if (users[node.index] == 0) {
            free.push_back(node);
            uses[node.index] = 1;
        }
    }
    const auto release = [&](NodeId node, NodeId user) {
        uses[node.index] = std::min<uint32_t>(uses[node.index] + uses[user.index], limits::expandedNodes + 1);
        if (--users[node.index] == 0)
            free.push_back(node);
    };
    while (!free.empty()) {
        const NodeId node = free.back();
        free.pop_back();
        for (const NodeId child : nodes.children(node))
            release(child, node);
        for (const NodeId level : nodes.traits(node).levels)
            release(level, node);
    }
    const auto stuck = std::find_if(users.begin(), users.end(), [](uint32_t count) { return count > 0; });
    if (stuck == users.end())
        return uses;
    const Order namesPlainCycles(nodes);
    throw Error("node {} is part of its own detail levels, in a cycle", nodes.describe(NodeId(stuck - users.begin())));
}

/// Shared levels, instances and meshes multiply one another, so that a few of each can stand for billions of shapes.
void refuseExplosions(const Scene& scene, std::span<const uint32_t> uses) {
    const Nodes& nodes = scene.nodes;
    const size_t mostInstances = limits::expansionOf(storedBytes(scene)) / sizeof(Mat4);
    size_t instances = 0;
    double expanded = 0;
    for (const NodeId node : nodes.ids()) {
        const size_t copies = copyCount(scene, node);
        if (!nodes.traits(node).instances.empty() && (instances += copies) > mostInstances)
            throw Error("node {}: its instances pass the limit of {} for a file of this size", nodes.describe(node),
                        mostInstances);
        const size_t parts = nodes.mesh(node) ? scene.meshes[nodes.mesh(node)].primitives.size() : 0;
        expanded += uses[node.index] * std::max(1.0, static_cast<double>(copies) * static_cast<double>(parts));
        if (expanded > limits::expandedNodes)
            throw Error("node {}: shared detail levels, instances and meshes expand past the limit of {} nodes",
                        nodes.describe(node), limits::expandedNodes);
    }
}

void checkRoots(const Scene& scene) {
    for (const StageId stage : scene.stages.ids())
        for (const NodeId root : scene.stages[stage].roots)
            if (const NodeId parent = scene.nodes.parent(root))
                throw Error("/scenes/{}: node {} is listed as a root, but is a child of {}", stage.index,
                            scene.nodes.describe(root), scene.nodes.describe(parent));
}

/// Without stages, every hierarchy that is not a detail level counts.
void stageLooseNodes(Nodes& nodes) {
    std::vector<bool> isLevel(nodes.size());
    for (const NodeId node : nodes.ids())
        for (const NodeId level : nodes.traits(node).levels)
            isLevel[level.index] = true;
    for (const NodeId node : nodes.ids())
        if (!nodes.parent(node) && !isLevel[node.index])
            nodes.link(node, {});
}

bool isComponent(Component component) {
    return (component >= Component::i8 && component <= Component::u16) || component == Component::u32 ||
           component == Component::f32;
}

void checkView(const Scene& scene, ViewId id) {
    const BufferView& view = scene.views[id];
    const auto checkRange = [&](BufferId buffer, size_t offset, size_t size) {
        if (offset + size > scene.buffers[buffer].size)
            throw Error("/bufferViews/{}: ends at byte {} of a buffer of {}", id.index, offset + size,
                        scene.buffers[buffer].size);
    };
    checkRange(view.buffer, view.offset, view.size);
    if (view.stride > UINT16_MAX)
        throw Error("/bufferViews/{}/byteStride: {} is too large", id.index, view.stride);
    const BufferId holder = view.meshopt ? view.meshopt->buffer : view.buffer;
    if (!scene.buffers[holder].data.bytes)
        throw Error("/buffers/{}: has no URI and no binary chunk, but /bufferViews/{} needs its bytes", holder.index,
                    id.index);
    if (view.meshopt)
        checkRange(view.meshopt->buffer, view.meshopt->offset, view.meshopt->size);
}

void checkAccessor(const Scene& scene, AccessorId id) {
    const Accessor& accessor = scene.accessors[id];
    if (!isComponent(accessor.component) || (accessor.sparse && !isComponent(accessor.sparse->indexComponent)))
        throw Error("/accessors/{}: its componentType is none of glTF's", id.index);
    const auto checkRange = [&](ViewId view, size_t offset, size_t size) {
        if (!view)
            throw Error("/accessors/{}/sparse: needs both indices and values", id.index);
        if (offset + size > scene.views[view].size)
            throw Error("/accessors/{}: ends at byte {} of a view of {}", id.index, offset + size,
                        scene.views[view].size);
    };
    if (accessor.view) {
        const size_t stride = scene.views[accessor.view].stride;
        if (stride != 0 && stride < elementSize(accessor))
            throw Error("/accessors/{}: its elements are larger than its view's stride", id.index);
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
            throw Error("/accessors/{}: expands past the limit of {} bytes for a file of this size", id.index, allowed);
}

} // namespace

void linkHierarchy(Scene& scene, std::span<const std::vector<std::pair<NodeId, NodeId>>> children) {
    Nodes& nodes = scene.nodes;
    for (const auto& piece : children) {
        for (const auto& [parent, child] : piece) {
            if (const NodeId other = nodes.parent(child))
                throw Error("node {} has two parents, {} and {}", nodes.describe(child), nodes.describe(other),
                            nodes.describe(parent));
            nodes.link(child, parent);
        }
    }
    refuseExplosions(scene, countUses(nodes));
    checkRoots(scene);
    if (scene.stages.empty())
        stageLooseNodes(nodes);
    else
        selectStage(scene, scene.defaultStage ? scene.defaultStage : StageId(0));
    nodes.markUnchanged();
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
                throw Error("/meshes/{}: a primitive's mode must be 0 to 6", mesh.index);
    for (const AnimationId id : scene.animations.ids())
        for (const Channel& channel : scene.animations[id].channels)
            if (channel.curve >= scene.animations[id].curves.size())
                throw Error("/animations/{}: a channel uses sampler {}, which does not exist", id.index, channel.curve);
}

} // namespace scene::gltf
