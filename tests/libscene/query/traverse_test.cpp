#include "tests/support/builders.h"
#include "tests/support/invariants.h"
#include "tests/support/near.h"

using namespace scene;
using namespace scene::test;

namespace {

struct Group {
    Scene scene = emptyScene();
    NodeId g = addNode(scene, "g", {}, at(0, 1, 0));
    NodeId a = addNode(scene, "a", g);
    NodeId x = addNode(scene, "x", a);
    NodeId b = addNode(scene, "b", g);
    NodeId c = addNode(scene, "c", g);

    /// The names met. The visitor answers `directive` at `where`.
    std::string visited(const Display& display = {}, NodeId where = {}, Directive directive = {}) const {
        checkInvariants(scene);
        std::string names;
        traverse(Pose(scene), display, [&](const Visit& visit) {
            names += scene.nodes.name(visit.node);
            return visit.node == where ? directive : Directive::proceed;
        });
        return names;
    }
};

Display covering(double coverage) {
    return {.coverage = [coverage](const Visit&) { return coverage; }};
}

} // namespace

TEST_CASE_FIXTURE(Group, "parents come before children, and a visitor can prune or stop") {
    CHECK(visited() == "gaxbc");
    CHECK(visited({}, a, Directive::prune) == "gabc");
    CHECK(visited({}, b, Directive::stop) == "gaxb");
}

TEST_CASE_FIXTURE(Group, "an invisible node hides its branch, also from a traversal that starts inside it") {
    scene.nodes.editTraits(a).visible = false;
    CHECK(visited() == "gbc");
    CHECK(visited({.showHidden = true}) == "gaxbc");
    size_t visits = 0;
    traverse(Pose(scene), std::array{x}, {}, [&](const Visit&) {
        ++visits;
        return Directive::proceed;
    });
    CHECK(visits == 0);
}

TEST_CASE_FIXTURE(Group, "a node is active when it has every bit of the display's mask") {
    scene.nodes.editTraits(a).mask = 0b01;
    scene.nodes.editTraits(b).mask = 0b11;
    CHECK(visited() == "gaxbc");
    CHECK(visited({.mask = 0b01}) == "gaxbc");
    CHECK(visited({.mask = 0b11}) == "gbc");
    CHECK(visited({.mask = 0b100}) == "gc");
}

TEST_CASE_FIXTURE(Group, "a coverage range includes its minimum and not its maximum, and ranges may overlap") {
    scene.nodes.editTraits(a).range = {0.25, infinity};
    scene.nodes.editTraits(b).range = {0.125, 0.5};
    CHECK(visited(covering(0.5)) == "gaxc");
    CHECK(visited(covering(0.25)) == "gaxbc");
    CHECK(visited(covering(0.1)) == "gc");
}

TEST_CASE_FIXTURE(Group, "a detail level replaces the whole node, in each place that shares it") {
    const NodeId level =
        addLevel(scene, a, "l", at(2, 0, 0), addTriangleMesh(scene, {{0, 0, 0}, {0, 0, 0}, {0, 0, 0}}));
    const NodeId other = addNode(scene, "o", {}, at(9, 9, 9));
    scene.nodes.editTraits(other).levels = {level};
    CHECK(visited({.level = 1}) == "glbcl");
    const std::vector<Vec3> points = drawnPoints(scene, {}, {.level = 1});
    CHECK(points.front() == near(Vec3(2, 1, 0)));
    CHECK(points.back() == near(Vec3(2, 0, 0)));
}
