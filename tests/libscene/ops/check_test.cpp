#include "libscene/ops/check.h"
#include "tests/support/builders.h"

#include <doctest/doctest.h>

using namespace scene;
using namespace scene::test;

namespace {

/// Two nodes that draw one box of twelve triangles.
Scene twoCrates() {
    Scene scene = emptyScene();
    const MeshId crate = addBoxMesh(scene, {Vec3(0), Vec3(1)});
    addNode(scene, "left", {}, {}, crate);
    addNode(scene, "right", {}, at(2, 0, 0), crate);
    return scene;
}

} // namespace

TEST_CASE("a budget is met at its limit, and missed by what lies past it") {
    const Scene scene = twoCrates();
    const std::vector<NodeId> roots = scene.nodes.roots().toVector();
    CHECK(checkBudgets(scene, roots, {.maxTriangles = 24}).empty());
    CHECK(checkBudgets(scene, std::span(roots).first(1), {.maxTriangles = 12}).empty());

    const Issues issues = checkBudgets(scene, roots, {.maxTriangles = 20});
    REQUIRE(issues.size() == 1);
    CHECK(issues[0].code == "MAX_TRIANGLES");
    CHECK(issues[0].excess == 4);
}

TEST_CASE("a budget that cannot be measured does not pass, and does not stop the others") {
    const Scene scene = twoCrates();
    const Issues issues = checkBudgets(scene, scene.nodes.roots().toVector(), {.maxFileSize = 1000, .maxNodes = 1});
    REQUIRE(issues.size() == 2);
    CHECK(issues[0].code == "UNREADABLE");
    CHECK(issues[1].code == "MAX_NODES");
}
