#include "libscene/render/gpu_memory.h"

#include <algorithm>

namespace scene {

uint64_t textureBytes(PixelSize size, std::span<const std::byte> encoded) {
    uint64_t pixels = size.area();
    while (size.area() > 1) {
        size = {std::max(size.width / 2, 1U), std::max(size.height / 2, 1U)};
        pixels += size.area();
    }
    return pixels * (asText(encoded).starts_with("\xABKTX 20") ? 1 : 4);
}

uint64_t geometryBytes(const Scene& scene, const UsedList<MeshId>& meshes) {
    std::vector<bool> counted(scene.accessors.size());
    uint64_t bytes = 0;
    const auto add = [&](AccessorId id) {
        if (!id || counted[id.index])
            return;
        counted[id.index] = true;
        bytes += extentInView(scene.accessors[id], 0);
    };
    const auto addAll = [&](const Attributes& attributes) {
        for (const Attribute& attribute : attributes)
            add(attribute.accessor);
    };
    for (const Used<MeshId>& mesh : meshes) {
        for (const Primitive& primitive : scene.meshes[mesh.id].primitives) {
            add(primitive.indices);
            addAll(primitive.attributes);
            std::ranges::for_each(primitive.targets, addAll);
        }
    }
    return bytes;
}

} // namespace scene
