#include "libscene/edit/unused.h"

namespace scene {

void removeUnused(Scene& scene) {
    const Objects used = collectObjects(scene, allHierarchies(scene));
    removeAllBut(scene.meshes, used.meshes);
    removeAllBut(scene.materials, used.materials);
    removeAllBut(scene.textures, used.textures);
    removeAllBut(scene.images, used.images);
    removeAllBut(scene.cameras, used.cameras);
    removeAllBut(scene.lights, used.lights);
    removeAllBut(scene.skins, used.skins);
    removeAllBut(scene.emitters, used.emitters);
    removeAllBut(scene.sounds, used.sounds);
    // Only the writer knows every user of these, since carried extensions refer to them.
    removeAllBut(scene.samplers);
    removeAllBut(scene.audio);
    removeAllBut(scene.accessors);
    removeAllBut(scene.views);
    removeAllBut(scene.buffers);
    for (Table<Carried>& table : scene.carried)
        removeAllBut(table);
}

} // namespace scene
