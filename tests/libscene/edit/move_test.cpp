#include "libscene/edit/move.h"
#include "libscene/edit/world_transform.h"
#include "tests/support/builders.h"
#include "tests/support/invariants.h"
#include "tests/support/near.h"

using namespace scene;
using namespace scene::test;

namespace {

void shift(Scene& scene, NodeId branch, const Vec3& offset) {
    moveBranches(scene, std::array{Move{branch, translationMatrix(offset)}});
    checkInvariants(scene);
}

size_t nodeCount(const Scene& scene) {
    return Order(scene.nodes).all().size();
}

struct Rig {
    Scene scene = emptyScene();
    NodeId bone = addNode(scene, "bone", {}, at(0, 1, 0));
    NodeId body = addNode(scene, "body", {}, {}, addTriangleMesh(scene));
    SkinId skin = addSkin(scene, body, {bone});
};

} // namespace

TEST_CASE("a change is applied in world space, by the node's own transform") {
    Scene scene = emptyScene();
    const NodeId parent = addNode(scene, "parent", {}, {{0, 5, 0}, turn(90, zAxis), Vec3(2)});
    const NodeId child = addNode(scene, "child", parent);
    shift(scene, child, {4, 0, 0});
    CHECK(scene.nodes.local(child).translation() == near(Vec3(0, -2, 0)));
    CHECK(nodeCount(scene) == 2);
}

TEST_CASE("an animated node gets one parent, however often it is moved") {
    Scene scene = emptyScene();
    const NodeId ball = addNode(scene, "ball");
    animate(scene, ball, Property::translation, {0, 2}, {0, 0, 0, 0, 8, 0});
    shift(scene, ball, {1, 0, 0});
    shift(scene, ball, {1, 0, 0});
    CHECK(worldPosition(scene, ball, Moment{1}) == near(Vec3(2, 4, 0)));
    CHECK(nodeCount(scene) == 2);
}

TEST_CASE("a node that only spins is translated without a parent") {
    Scene scene = emptyScene();
    const NodeId wheel = addNode(scene, "wheel");
    animate(scene, wheel, Property::rotation, {0, 1}, {0, 0, 0, 1, 0, 1, 0, 0});
    shift(scene, wheel, {1, 0, 0});
    CHECK(worldPosition(scene, wheel, Moment{0.5}) == near(Vec3(1, 0, 0)));
    CHECK(nodeCount(scene) == 1);
}

TEST_CASE("a shared detail level moves for one of its owners only") {
    Scene scene = emptyScene();
    const NodeId moved = addNode(scene, "moved");
    const NodeId level = addLevel(scene, moved, "far", {}, addTriangleMesh(scene));
    scene.nodes.editTraits(addNode(scene, "other")).levels = {level};
    shift(scene, moved, {0, 0, 7});
    const std::vector<Vec3> points = drawnPoints(scene, {}, {.level = 1});
    CHECK(points[0] == near(Vec3(1, 0, 7)));
    CHECK(points[3] == near(Vec3(1, 0, 0)));
}

TEST_CASE_FIXTURE(Rig, "a skinned mesh takes along a skeleton that serves only it") {
    shift(scene, body, {3, 0, 0});
    CHECK(drawnPoints(scene, body)[0] == near(Vec3(4, 1, 0)));
    CHECK(nodeCount(scene) == 2);
}

TEST_CASE_FIXTURE(Rig, "a skinned mesh gets its own copy of a skeleton that another mesh needs") {
    const NodeId twin = addNode(scene, "twin", {}, {}, scene.nodes.mesh(body));
    scene.nodes.editTraits(twin).skin = skin;
    animate(scene, bone, Property::translation, {0, 2}, {0, 0, 0, 0, 8, 0});
    shift(scene, body, {3, 0, 0});
    CHECK(drawnPoints(scene, body, Moment{1})[0] == near(Vec3(4, 4, 0)));
    CHECK(drawnPoints(scene, twin, Moment{1})[0] == near(Vec3(1, 4, 0)));
}

TEST_CASE_FIXTURE(Rig, "a mesh and its skeleton that move together move once") {
    transformBranches(scene, std::array{bone, body}, {.translation = {3, 0, 0}});
    CHECK(drawnPoints(scene, body)[0] == near(Vec3(4, 1, 0)));
    CHECK(nodeCount(scene) == 2);
}

TEST_CASE("a move under a scale of zero is refused before any branch has moved") {
    Scene scene = emptyScene();
    const NodeId unbound = addNode(scene, "unbound");
    const NodeId flat = addNode(scene, "flat", addNode(scene, "press", {}, {.scale = {1, 0, 1}}));
    CHECK_THROWS_AS(transformBranches(scene, std::array{unbound, flat}, {.translation = {0, 1, 0}}), Error);
    CHECK(worldPosition(scene, unbound) == Vec3(0));
}

TEST_CASE("a transform scales, turns about X, Y and Z in that order, and then translates") {
    Scene scene = emptyScene();
    const NodeId node = addNode(scene, "node", {}, at(0, 1, 0));
    transformBranches(scene, std::array{node}, {.scale = Vec3(2), .rotation = {90, 90, 0}, .translation = {0, 0, 5}});
    CHECK(worldPosition(scene, node) == Vec3(2, 0, 5));
}
