#include "libscene/core/scene.h"

#include <algorithm>

namespace scene {

Scene emptyScene() {
    Scene scene;
    scene.stage = scene.defaultStage = scene.stages.add({});
    return scene;
}

void selectStage(Scene& scene, StageId stage) {
    if (stage == scene.stage)
        return;
    const std::vector<NodeId> leaving = scene.nodes.roots().toVector();
    if (scene.stage && scene.stages[scene.stage].roots != leaving)
        scene.stages.edit(scene.stage).roots = leaving;
    for (const NodeId root : leaving)
        scene.nodes.unlink(root);
    for (const NodeId root : rootsOf(scene, stage))
        scene.nodes.link(root, {});
    scene.stage = stage;
}

std::vector<NodeId> rootsOf(const Scene& scene, StageId stage) {
    if (stage == scene.stage)
        return scene.nodes.roots().toVector();
    std::vector<NodeId> roots = scene.stages[stage].roots;
    std::erase_if(roots, [&](NodeId root) { return scene.nodes.removed(root); });
    return roots;
}

std::string_view keepText(Scene& scene, std::string text) {
    return asText(scene.storage.emplace_back(Bytes::owning(std::move(text))));
}

void requireExtension(Scene& scene, std::string_view name) {
    std::vector<std::string>& names = scene.requiredExtensions;
    if (std::find(names.begin(), names.end(), name) == names.end())
        names.emplace_back(name);
}

Bytes bytesOf(const Scene& scene, ViewId view) {
    const BufferView& part = scene.views[view];
    if (part.decoded)
        return part.decoded.get();
    const Bytes& whole = scene.buffers[part.buffer].data.bytes.get();
    if (part.offset + part.size > whole.size())
        throw Error(At("/bufferViews/{}", view.index), "its buffer has no data for it");
    return whole.slice(part.offset, part.size);
}

Bytes bytesOf(const Scene& scene, ImageId image) {
    const Image& row = scene.images[image];
    return row.view ? bytesOf(scene, row.view) : row.data.bytes.get();
}

Bytes bytesOf(const Scene& scene, AudioId audio) {
    const Audio& row = scene.audio[audio];
    return row.view ? bytesOf(scene, row.view) : row.data.bytes.get();
}

} // namespace scene
