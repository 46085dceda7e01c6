#include "libscene/edit/unused.h"

namespace scene {

void removeUnused(Scene& scene) {
    const auto removeFrom = [](auto&... tables) { (removeUnused(tables), ...); };
    removeFrom(scene.meshes, scene.materials, scene.textures, scene.samplers, scene.images, scene.accessors,
               scene.views, scene.buffers, scene.skins, scene.cameras, scene.lights, scene.emitters, scene.sounds,
               scene.audio);
    for (Table<Carried>& table : scene.carried)
        removeUnused(table);
}

} // namespace scene
