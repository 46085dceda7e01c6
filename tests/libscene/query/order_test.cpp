#include "libscene/query/order.h"
#include "tests/support/builders.h"
#include "tests/support/invariants.h"
#include "tests/support/near.h"

using namespace scene;
using namespace scene::test;

namespace {

/// a(b(c, d), e), and a second root.
struct Family {
    Scene scene = emptyScene();
    NodeId a = addNode(scene, "a");
    NodeId b = addNode(scene, "b", a);
    NodeId e = addNode(scene, "e", a);
    NodeId c = addNode(scene, "c", b);
    NodeId d = addNode(scene, "d", b);
    NodeId other = addNode(scene, "other");
    Order order{scene.nodes};
};

Nodes looseNodes(size_t count) {
    return Nodes(NodeColumns(count));
}

} // namespace

TEST_CASE_FIXTURE(Family, "the next node goes down, then across, and never leaves the branch") {
    CHECK(order.next(b) == c);
    CHECK(order.next(c) == d);
    CHECK(order.next(d) == e);
    CHECK(order.next(d, b) == NodeId());
    CHECK(order.next(e) == NodeId());
    checkInvariants(scene);
}

TEST_CASE_FIXTURE(Family, "the previous node and the previous sibling differ after a branch") {
    CHECK(order.previous(e) == d);
    CHECK(scene.nodes.previousSibling(e) == b);
    CHECK(order.previous(other) == NodeId());
}

TEST_CASE_FIXTURE(Family, "a branch ends with its deepest last child, and the node after it is in the same hierarchy") {
    CHECK(order.last(b) == d);
    CHECK(order.last(c) == c);
    CHECK(order.after(b) == e);
    CHECK(order.after(a) == NodeId());
}

TEST_CASE_FIXTURE(Family, "levels count the steps up to an ancestor") {
    CHECK(order.levelsTo(d, d) == 0U);
    CHECK(order.levelsTo(d, a) == 2U);
    CHECK_FALSE(order.levelsTo(d, e));
    CHECK_FALSE(order.levelsTo(a, d));
}

TEST_CASE_FIXTURE(Family, "independent branches leave out repeats and descendants") {
    CHECK(independentBranches(order, std::vector{other, d, e, b, c, b}) == std::vector{b, e, other});
}

TEST_CASE_FIXTURE(Family, "an order refuses to answer once the links have changed") {
    scene.nodes.link(c, other);
    CHECK_THROWS_AS(order.next(b), std::logic_error);
    CHECK(Order(scene.nodes).next(other) == c);
}

TEST_CASE_FIXTURE(Family, "a child can be added before a sibling") {
    const NodeId first = scene.nodes.add("first");
    scene.nodes.link(first, b, c);
    CHECK(scene.nodes.children(b).toVector() == std::vector{first, c, d});
    CHECK(pathOf(scene.nodes, first) == "/a/b/first");
    checkInvariants(scene);
}

TEST_CASE("a parent array gives children in its order") {
    Nodes nodes = looseNodes(4);
    linkFromParents(nodes, std::vector{NodeId(2), NodeId(2), NodeId(), NodeId(0)});
    CHECK(nodes.roots().toVector() == std::vector{NodeId(2)});
    CHECK(nodes.children(NodeId(2)).toVector() == std::vector{NodeId(0), NodeId(1)});
    CHECK(nodes.firstChild(NodeId(0)) == NodeId(3));
}

TEST_CASE("a parent array with a cycle or a missing parent is refused") {
    Nodes nodes = looseNodes(2);
    CHECK_THROWS_AS(linkFromParents(nodes, std::vector{NodeId(1), NodeId(0)}), Error);
    CHECK_THROWS_AS(linkFromParents(nodes, std::vector{NodeId(), NodeId(7)}), Error);
}
