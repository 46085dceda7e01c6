#include "libscene/edit/reparent.h"
#include "tests/support/builders.h"
#include "tests/support/invariants.h"
#include "tests/support/near.h"

using namespace scene;
using namespace scene::test;

TEST_CASE("connecting a child keeps its world transform, or its own") {
    Scene scene = emptyScene();
    const NodeId table = addNode(scene, "table", {}, at(0, 1, 0));
    const NodeId cup = addNode(scene, "cup", {}, at(2, 0, 0));
    const NodeId plate = addNode(scene, "plate", {}, at(2, 0, 0));
    reparentBranches(scene, std::array{cup}, table);
    reparentBranches(scene, std::array{plate}, table, Keep::local);
    CHECK(scene.nodes.children(table).toVector() == std::vector{cup, plate});
    CHECK(worldPosition(scene, cup) == near(Vec3(2, 0, 0)));
    CHECK(worldPosition(scene, plate) == near(Vec3(2, 1, 0)));
    checkInvariants(scene);
}

TEST_CASE("disconnecting compensates for the parent, even for shear") {
    Scene scene = emptyScene();
    const NodeId parent = addNode(scene, "parent", {}, {.scale = {2, 1, 1}});
    const NodeId child = addNode(scene, "child", parent, {.rotation = turn(45, zAxis)}, addTriangleMesh(scene));
    detachBranches(scene, std::array{child});
    CHECK(scene.nodes.firstChild(parent) == NodeId());
    CHECK(drawnPoints(scene, child)[0] == near(Vec3(1.41421, 0.70711, 0)));
    checkInvariants(scene);
}

TEST_CASE("a branch cannot go under itself or its own descendant") {
    Scene scene = emptyScene();
    const NodeId top = addNode(scene, "top");
    const NodeId below = addNode(scene, "below", top);
    CHECK_THROWS_WITH(reparentBranches(scene, std::array{top}, below),
                      "node 'top' (#0) cannot go under its own descendant 'below' (#1)");
    CHECK_THROWS_AS(reparentBranches(scene, std::array{top}, top, Keep::local), Error);
    checkInvariants(scene);
}

TEST_CASE("a node stands still under a new parent that moves, unless only its rest is kept") {
    Scene scene = emptyScene();
    const NodeId lift = addNode(scene, "lift");
    const NodeId post = addNode(scene, "post", {}, at(1, 0, 0));
    const NodeId rider = addNode(scene, "rider", {}, at(1, 0, 0));
    animate(scene, lift, Property::translation, {0, 2}, {0, 0, 0, 0, 8, 0});
    animate(scene, lift, Property::rotation, {0, 1}, {0, 0, 0, 1, 0, 1, 0, 0});
    reparentBranches(scene, std::array{post}, lift);
    reparentBranches(scene, std::array{rider}, lift, Keep::rest);
    CHECK(worldPosition(scene, post, Moment{0.3}) == near(Vec3(1, 0, 0)));
    CHECK(worldPosition(scene, rider, Moment{1}) == near(Vec3(-1, 4, 0)));
    checkInvariants(scene);
}

TEST_CASE("a smoothly growing parent is refused, and one that grows in steps is undone") {
    for (const Interpolation interpolation : {Interpolation::linear, Interpolation::step}) {
        Scene scene = emptyScene();
        const NodeId balloon = addNode(scene, "balloon");
        const NodeId pin = addNode(scene, "pin", {}, at(1, 0, 0));
        animate(scene, balloon, Property::scale, {0, 1}, {1, 1, 1, 4, 4, 4}, interpolation);
        if (interpolation == Interpolation::linear)
            CHECK_THROWS_AS(reparentBranches(scene, std::array{pin}, balloon), Error);
        else
            reparentBranches(scene, std::array{pin}, balloon);
        CHECK(worldPosition(scene, pin, Moment{1}) == near(Vec3(1, 0, 0)));
        checkInvariants(scene);
    }
}

TEST_CASE("what old and new parent have in common need not be undone") {
    Scene scene = emptyScene();
    const NodeId shrunk = addNode(scene, "shrunk", {}, {.scale = Vec3(0)});
    const NodeId shelf = addNode(scene, "shelf", shrunk, at(0, 1, 0));
    const NodeId book = addNode(scene, "book", shrunk, at(0, 3, 0));
    animate(scene, shrunk, Property::scale, {0, 1}, {0, 0, 0, 1, 1, 1});
    reparentBranches(scene, std::array{book}, shelf);
    CHECK(scene.nodes.parent(book) == shelf);
    CHECK(scene.nodes.local(book).translation() == Vec3(0, 2, 0));
}

TEST_CASE("a group takes the place of its first child, and gives the first children their matrices") {
    Scene scene = emptyScene();
    const NodeId room = addNode(scene, "room", {}, {.scale = Vec3(2)});
    const NodeId chair = addNode(scene, "chair", room, at(1, 0, 0));
    const NodeId rug = addNode(scene, "rug", room);
    const NodeId desk = addNode(scene, "desk", room, at(3, 0, 0));
    const NodeId group =
        groupBranches(scene, std::array{chair, desk}, {.name = "office", .matrices = {translationMatrix({0, 1, 0})}});
    CHECK(scene.nodes.children(room).toVector() == std::vector{group, rug});
    CHECK(worldPosition(scene, chair) == near(Vec3(2, 2, 0)));
    CHECK(worldPosition(scene, desk) == near(Vec3(6, 0, 0)));
    checkInvariants(scene);
}
