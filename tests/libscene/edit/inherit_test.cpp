#include "libscene/edit/extract.h"
#include "libscene/edit/inherit.h"
#include "libscene/edit/reparent.h"
#include "libscene/query/collect.h"
#include "tests/support/builders.h"
#include "tests/support/invariants.h"
#include "tests/support/near.h"

using namespace scene;
using namespace scene::test;

namespace {

/// One mesh without a material, under two parents.
struct Teams {
    Scene scene = emptyScene();
    MaterialId red = addMaterial(scene, "red");
    MaterialId blue = addMaterial(scene, "blue");
    MeshId shirt = addTriangleMesh(scene);
    NodeId home = addNode(scene, "home");
    NodeId away = addNode(scene, "away");
    NodeId keeper = addNode(scene, "keeper", home, {}, shirt);
    NodeId striker = addNode(scene, "striker", away, {}, shirt);

    void handDown(NodeId node, MaterialId material) { assignMaterial(scene, std::array{node}, material, true); }
    const Primitive& primitiveOf(NodeId node) const {
        checkInvariants(scene);
        return scene.meshes[scene.nodes.mesh(node)].primitives[0];
    }
};

} // namespace

TEST_CASE_FIXTURE(Teams, "a mesh under two ancestors gets both looks") {
    handDown(home, red);
    handDown(away, blue);
    CHECK(primitiveOf(keeper).material == red);
    CHECK(primitiveOf(striker).material == blue);
    CHECK(collectMaterials(scene, std::array{striker})[0].inheritedFrom == std::vector{away});
}

TEST_CASE_FIXTURE(Teams, "the closest ancestor wins, also on detail levels, and a primitive's own material stays") {
    const NodeId level = addLevel(scene, keeper, "far", {}, shirt);
    const NodeId coach = addNode(scene, "coach", keeper, {}, addTriangleMesh(scene, red));
    scene.nodes.editTraits(home).material = red;
    scene.nodes.editTraits(keeper).material = blue;
    updateMaterialInheritance(scene);
    CHECK(primitiveOf(keeper).material == blue);
    CHECK(primitiveOf(level).material == blue);
    CHECK(primitiveOf(coach).material == red);
    CHECK(primitiveOf(striker).material == MaterialId());
}

TEST_CASE_FIXTURE(Teams, "an inherited material follows reparenting") {
    handDown(home, red);
    reparentBranches(scene, std::array{striker}, home);
    detachBranches(scene, std::array{keeper});
    CHECK(primitiveOf(striker).material == red);
    CHECK(primitiveOf(keeper).material == MaterialId());
}

TEST_CASE_FIXTURE(Teams, "an extracted branch keeps what it inherited") {
    handDown(home, red);
    scene.nodes.editTraits(home).mask = 6;
    extractBranches(scene, std::array{keeper});
    CHECK(scene.nodes.traits(keeper) == NodeTraits{.mask = 6, .material = red});
    CHECK(primitiveOf(keeper).material == red);
}

TEST_CASE_FIXTURE(Teams, "a direct assignment copies a mesh only if other nodes share it") {
    assignMaterial(scene, std::array{home, away}, blue, false);
    CHECK(scene.meshes.size() == 1);
    assignMaterial(scene, std::array{home}, red, false);
    CHECK(primitiveOf(keeper).material == red);
    CHECK(primitiveOf(striker).material == blue);
}

TEST_CASE_FIXTURE(Teams, "a material that is handed down gets a name of its own") {
    const MaterialId twin = addMaterial(scene, "red");
    const MaterialId nameless = addMaterial(scene, "");
    handDown(home, twin);
    handDown(away, nameless);
    CHECK(scene.materials[red].name == "red");
    CHECK(scene.materials[twin].name == "red_2");
    CHECK(scene.materials[nameless].name == "material_3");
}

TEST_CASE_FIXTURE(Teams, "a textured material brings the texture coordinates that it reads") {
    scene.materials.edit(red).baseColorTexture.texture = scene.textures.add({});
    handDown(home, red);
    CHECK(findAttribute(primitiveOf(keeper).attributes, "TEXCOORD_0"));
    CHECK_FALSE(findAttribute(primitiveOf(striker).attributes, "TEXCOORD_0"));
}
