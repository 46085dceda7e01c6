#include "libscene/edit/remove.h"
#include "libscene/edit/strip.h"
#include "tests/support/builders.h"
#include "tests/support/invariants.h"
#include "tests/support/near.h"

using namespace scene;
using namespace scene::test;

TEST_CASE("freeing a branch disconnects it, and takes its detail levels and its animation") {
    Scene scene = emptyScene();
    const NodeId root = addNode(scene, "root");
    const NodeId branch = addNode(scene, "branch", root);
    const NodeId leaf = addNode(scene, "leaf", branch);
    const NodeId level = addLevel(scene, leaf, "far");
    const NodeId sibling = addNode(scene, "sibling", root);
    animate(scene, leaf, Property::scale, {0}, {1, 1, 1});

    CHECK(removeBranches(scene, std::array{branch}).removedNodes == 3);
    CHECK(scene.nodes.children(root).toVector() == std::vector{sibling});
    CHECK(scene.nodes.removed(level));
    CHECK(scene.animations.removed(AnimationId(0)));
    checkInvariants(scene);
}

TEST_CASE("a detail level stays while another node uses it") {
    Scene scene = emptyScene();
    const NodeId gone = addNode(scene, "gone");
    const NodeId level = addLevel(scene, gone, "far");
    scene.nodes.editTraits(addNode(scene, "other")).levels = {level};
    removeBranches(scene, std::array{gone});
    CHECK_FALSE(scene.nodes.removed(level));
    checkInvariants(scene);
}

TEST_CASE("joints of a remaining skin stay, bare") {
    Scene scene = emptyScene();
    const NodeId armature = addNode(scene, "armature", {}, at(0, 1, 0));
    const NodeId bone = addNode(scene, "bone", armature, {}, addTriangleMesh(scene));
    const NodeId sword = addNode(scene, "sword", bone);
    addSkin(scene, addNode(scene, "body", {}, {}, addTriangleMesh(scene)), {bone});

    CHECK(removeBranches(scene, std::array{armature}).notes.size() == 1);
    CHECK(scene.nodes.removed(sword));
    CHECK(drawnPoints(scene) == near(std::vector<Vec3>{{1, 1, 0}, {0, 2, 0}, {0, 1, 1}}));
    checkInvariants(scene);
}

TEST_CASE("removing components keeps the nodes, and what was not named") {
    Scene scene = emptyScene();
    const NodeId lamp = addNode(scene, "lamp", {}, {}, addTriangleMesh(scene));
    const NodeId bulb = addNode(scene, "bulb", lamp);
    const NodeId sun = addNode(scene, "sun");
    scene.nodes.editTraits(bulb).light = scene.nodes.editTraits(sun).light = scene.lights.add({});
    scene.nodes.editTraits(bulb).extras = "{}";
    animate(scene, lamp, Property::weights, {0}, {1});

    stripBranches(scene, std::array{lamp}, {.light = true, .mesh = true});
    CHECK(scene.nodes.traits(bulb) == NodeTraits{.extras = "{}"});
    CHECK(scene.nodes.mesh(lamp) == MeshId());
    CHECK(scene.nodes.traits(sun).light == LightId(0));
    checkInvariants(scene);
}
