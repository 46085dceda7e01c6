#include "formats/gltf/compress.h"
#include "libscene/base/parallel.h"
#include "libscene/edit/build.h"
#include "libscene/query/accessor.h"

#include <algorithm>

namespace scene::gltf {
namespace {

void decompressViews(Scene& scene) {
    std::vector<ViewId> views;
    for (const ViewId view : scene.views.ids())
        if (!scene.views.removed(view) && scene.views[view].meshopt)
            views.push_back(view);
    std::vector<Bytes> plain(views.size());
    parallelFor(views.size(), 4, [&](size_t index) { plain[index] = bytesOf(scene, views[index]); });
    for (size_t index = 0; index < views.size(); ++index) {
        BufferView& view = scene.views.edit(views[index]);
        view.buffer = scene.buffers.add({.size = plain[index].size(), .data = {.bytes = plain[index]}});
        view.offset = 0;
        view.meshopt.reset();
        view.decoded = {};
    }
}

/// Keeps the accessor's place, name and extras. Its range is measured again, since Draco moves vertices a little.
void storePlainly(Scene& scene, AccessorId id, const Bytes& elements, Usage usage) {
    const Accessor& old = scene.accessors[id];
    const AccessorId plain = addAccessor(scene, elements, {old.type, old.component, old.normalized}, usage);
    Accessor stored = scene.accessors[plain];
    stored.name = scene.accessors[id].name;
    stored.source = scene.accessors[id].source;
    scene.accessors.edit(id) = std::move(stored);
    scene.accessors.remove(plain);
}

void decompressPrimitives(Scene& scene) {
    std::vector<std::pair<AccessorId, Usage>> accessors;
    const auto add = [&](AccessorId id, Usage usage) {
        if (id && scene.accessors[id].decoded)
            accessors.emplace_back(id, usage);
    };
    for (const MeshId mesh : scene.meshes.ids()) {
        for (size_t index = 0; index < scene.meshes[mesh].primitives.size(); ++index) {
            if (scene.meshes.removed(mesh) || !scene.meshes[mesh].primitives[index].draco)
                continue;
            Primitive& primitive = scene.meshes.edit(mesh).primitives[index];
            primitive.draco.reset();
            add(primitive.indices, Usage::indices);
            for (const Attribute& attribute : primitive.attributes)
                add(attribute.accessor, attribute.semantic == "POSITION" ? Usage::positions : Usage::attribute);
        }
    }
    std::vector<Bytes> plain(accessors.size());
    parallelFor(accessors.size(), 4, [&](size_t index) { plain[index] = readElements(scene, accessors[index].first); });
    for (size_t index = 0; index < accessors.size(); ++index)
        if (const auto [id, usage] = accessors[index]; scene.accessors[id].decoded)
            storePlainly(scene, id, plain[index], usage);
}

} // namespace

void decompress(Scene& scene) {
    decompressViews(scene);
    decompressPrimitives(scene);
    for (const char* name : {"KHR_draco_mesh_compression", "EXT_meshopt_compression", "KHR_meshopt_compression"})
        std::erase(scene.requiredExtensions, name);
}

} // namespace scene::gltf
