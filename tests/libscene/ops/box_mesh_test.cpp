#include "libscene/ops/box_mesh.h"
#include "libscene/query/accessor.h"
#include "tests/support/builders.h"
#include "tests/support/invariants.h"
#include "tests/support/near.h"

using namespace scene;
using namespace scene::test;

TEST_CASE("a box mesh is closed, faces outwards and has the box's volume") {
    for (const BoxShading shading : {BoxShading::flat, BoxShading::smooth}) {
        Scene scene = emptyScene();
        const MeshId mesh = makeBoxMesh(scene, {{1, 2, 3}, {3, 5, 7}}, {1, 0, 0, 1}, shading);
        addNode(scene, "box", {}, {}, mesh);
        checkInvariants(scene);

        const Primitive& primitive = scene.meshes[mesh].primitives.front();
        const Array<Vec3f> positions = readVec3(scene, findAttribute(primitive.attributes, "POSITION"));
        const Array<uint32_t> indices = readIntegers(scene, primitive.indices);
        double volume = 0;
        for (size_t corner = 0; corner < indices.size(); corner += 3)
            volume += glm::determinant(Mat3(positions[indices[corner]], positions[indices[corner + 1]],
                                            positions[indices[corner + 2]])) /
                      6;
        CHECK(volume == near(2.0 * 3 * 4));
        CHECK(positions.size() == (shading == BoxShading::flat ? 24 : 8));
        CHECK(scene.materials[primitive.material].baseColor == Vec4(1, 0, 0, 1));
    }
}

TEST_CASE("an empty box has no mesh") {
    Scene scene = emptyScene();
    CHECK_THROWS_AS(makeBoxMesh(scene, Box(), Vec4(1)), Error);
}
