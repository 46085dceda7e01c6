#include "libscene/query/matrices.h"
#include "tests/support/builders.h"
#include "tests/support/invariants.h"
#include "tests/support/near.h"

using namespace scene;
using namespace scene::test;

namespace {

struct Arm {
    Scene scene = emptyScene();
    NodeId base = addNode(scene, "base", {}, {{0, 5, 0}, turn(90, zAxis), {2, 1, 1}});
    NodeId arm = addNode(scene, "arm", base, at(1, 0, 0));
    NodeId hand = addNode(scene, "hand", arm, at(3, 0, 0));
    Order order{scene.nodes};

    Vec3 handPosition(NodeId root, const MatrixOptions& options) const {
        return Vec3(BranchMatrices(scene.nodes, order, root, options).world(hand)[3]);
    }
};

} // namespace

TEST_CASE_FIXTURE(Arm, "world matrices take in the transforms above the branch") {
    CHECK(handPosition(arm, {}) == near(Vec3(0, 13, 0)));
    CHECK(worldPosition(scene, hand) == near(Vec3(0, 13, 0)));
    checkInvariants(scene);
}

TEST_CASE_FIXTURE(Arm, "without the transform from above, a branch starts as if it had no parent") {
    CHECK(handPosition(arm, {.inheritFromAbove = false}) == near(Vec3(4, 0, 0)));
}

TEST_CASE_FIXTURE(Arm, "without scaling, only turns and offsets count") {
    CHECK(handPosition(base, {.scaling = false}) == near(Vec3(0, 9, 0)));
}

TEST_CASE_FIXTURE(Arm, "a normal stays perpendicular to its surface under uneven scale") {
    const BranchMatrices matrices(scene.nodes, order, base);
    const Vec3 normal = glm::normalize(matrices.normal(hand) * Vec3(1, 1, 0));
    CHECK(normal == near(glm::normalize(Vec3(-1, 0.5, 0))));
}

TEST_CASE_FIXTURE(Arm, "matrices refuse a node outside their branch, and any use after a transform has changed") {
    const BranchMatrices matrices(scene.nodes, order, arm);
    const Pose pose(scene);
    CHECK_THROWS_AS(matrices.world(base), std::out_of_range);
    scene.nodes.setLocal(base, {});
    CHECK_THROWS_AS(matrices.world(hand), std::logic_error);
    CHECK_THROWS_AS(pose.world(hand), std::logic_error);
}
