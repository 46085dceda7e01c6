#include "libscene/query/collect.h"
#include "libscene/query/stats.h"
#include "tests/support/builders.h"
#include "tests/support/invariants.h"
#include "tests/support/near.h"

using namespace scene;
using namespace scene::test;

namespace {

/// Two hierarchies that share a box, and an unused material.
struct Yard {
    Scene scene = emptyScene();
    MaterialId unused = addMaterial(scene, "unused");
    MaterialId wood = addMaterial(scene, "wood");
    MaterialId tin = addMaterial(scene, "tin");
    MeshId box = addBoxMesh(scene, {Vec3(0), Vec3(1)}, wood);
    MeshId sheet = addTriangleMesh(scene, tin);
    NodeId stack = addNode(scene, "stack", {}, {}, box);
    NodeId top = addNode(scene, "top", stack, at(0, 1, 0), box);
    NodeId shed = addNode(scene, "shed", {}, at(5, 0, 0), box);
    NodeId roof = addNode(scene, "roof", shed, {}, sheet);
};

} // namespace

TEST_CASE_FIXTURE(Yard, "an instanced object is collected once, with its uses, also where branches overlap") {
    const CameraId camera = scene.cameras.add({.perspective = Perspective()});
    scene.nodes.editTraits(top).camera = camera;
    const Objects objects = collectObjects(scene, std::array{top, stack});
    CHECK(objects.meshes == UsedList<MeshId>{{box, 2}});
    CHECK(objects.materials == UsedList<MaterialId>{{wood, 2}});
    CHECK(objects.cameras == UsedList<CameraId>{{camera, 1}});
    checkInvariants(scene);
}

TEST_CASE_FIXTURE(Yard, "materials are collected across hierarchies and detail levels") {
    addLevel(scene, stack, "far", {}, sheet);
    const std::vector<MaterialUse> materials = collectMaterials(scene, std::array{stack, shed});
    REQUIRE(materials.size() == 2);
    CHECK(std::tuple(materials[0].id, materials[0].uses, materials[0].triangles) == std::tuple(wood, 3U, 36U));
    CHECK(std::tuple(materials[1].id, materials[1].uses, materials[1].triangles) == std::tuple(tin, 2U, 2U));
}

TEST_CASE_FIXTURE(Yard, "a skinned mesh uses the animation of its joints") {
    addSkin(scene, roof, {top});
    animate(scene, top, Property::translation, {0}, {0, 0, 0});
    CHECK(collectObjects(scene, std::array{roof}).animations == UsedList<AnimationId>{{AnimationId(0), 1}});
}

TEST_CASE_FIXTURE(Yard, "hidden nodes count as nodes, but not as drawn") {
    scene.nodes.editTraits(top).visible = false;
    const Pose pose(scene);
    const Stats stats = statsOf(pose, std::array{stack, shed});
    CHECK(std::tuple(stats.nodes, stats.depth, stats.triangles, stats.drawCalls) == std::tuple(4U, 1U, 25U, 3U));
    CHECK(stats.bounds == near(Box{{0, 0, 0}, {6, 1, 1}}));
    const std::vector<Cost> costs = branchCosts(pose);
    CHECK(costs[stack.index].triangles == 12);
    CHECK(costs[top.index].triangles == 12);
    CHECK(costs[shed.index].triangles == 13);
}
