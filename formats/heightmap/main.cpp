#include "formats/heightmap/heightmap.h"
#include "formats/helper/serve.h"

namespace scene {
namespace {

Scene importGrid(const Bytes& /*bytes*/, const Path& path, const ReadOptions& options, Notes& notes) {
    // A helper's stdin is always a file that can be opened again.
    const HeightGrid grid = heightmap::read({"/dev/stdin", path, options.format}, options, notes);
    Scene scene = emptyScene();
    addGridMesh(scene, grid);
    if (grid.georeferenced || options.geoOrigin)
        scene.geoOrigin = grid.origin;
    return scene;
}

} // namespace
} // namespace scene

int main(int argc, char** argv) {
    return scene::helper::serve(argc, argv, scene::importGrid);
}
