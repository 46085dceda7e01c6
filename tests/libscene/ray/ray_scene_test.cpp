#include "libscene/ray/ray_scene.h"
#include "tests/support/builders.h"
#include "tests/support/near.h"
#include "tests/support/random.h"

using namespace scene;
using namespace scene::test;

namespace {

/// Some boxes with one mesh and some with their own, anywhere near the origin.
Scene randomBoxes() {
    Scene scene = emptyScene();
    const Box box{Vec3(-1), Vec3(1)};
    const MeshId shared = addBoxMesh(scene, box);
    for (size_t left = 1 + randomBelow(5); left > 0; --left)
        addNode(scene, "box", {}, randomTrs(), oneIn(2) ? shared : addBoxMesh(scene, box));
    return scene;
}

} // namespace

TEST_CASE("a onPlane's barycentrics are the shares of the corners") {
    const auto onPlane = intersectPlane({{1, 2, 5}, {0, 0, -1}}, {Vec3(0), Vec3(10, 0, 0), Vec3(0, 10, 0)});
    CHECK(onPlane.value_or(PlaneHit()).distance == 5);
    CHECK(onPlane.value_or(PlaneHit()).barycentrics == near(Vec3(0.7, 0.1, 0.2)));
}

TEST_CASE("a filter lets rays through filtered surfaces only") {
    Scene scene = emptyScene();
    const MeshId mesh = addBoxMesh(scene, {Vec3(-1), Vec3(1)});
    const NodeId fence = addNode(scene, "fence", {}, at(0, 0, -3), mesh);
    addNode(scene, "wall", {}, at(0, 0, -9), mesh);
    const Pose pose(scene);
    const Geometry geometry(pose);
    const auto solidity = [&](NodeId node, const Part&) {
        return node == fence ? Solidity::filtered : Solidity::solid;
    };
    const RayScene rays(geometry, scene.nodes.roots().toVector(), {.solidity = solidity});
    const HitFilter rightHalf = [](const Hit& hit) { return hit.point.x > 0; };
    const Ray left{{-0.5, 0, 0}, {0, 0, -1}, 0, 6};

    CHECK(rays.occluded(left));
    CHECK_FALSE(rays.occluded(left, rightHalf));
    CHECK(rays.occluded({{0.5, 0, 0}, {0, 0, -1}, 0, 6}, rightHalf));
    CHECK(rays.nearest({left.origin, left.direction}, rightHalf).value_or(Hit()).distance == 8);
}

TEST_CASE("with a loose fit, a ray along an axis hits each edge and corner of a box") {
    Scene scene = emptyScene();
    addNode(scene, "box", {}, at(0, 0, 0), addBoxMesh(scene, {Vec3(-1), Vec3(1)}));
    const Pose pose(scene);
    const Geometry geometry(pose);
    const RayScene rays(geometry, scene.nodes.roots().toVector(), {.fit = BvhFit::loose});
    for (const double x : {-1, 0, 1})
        for (const double z : {-1, 0, 1})
            CHECK(rays.nearest({{x, 5, z}, {0, -1, 0}}).value_or(Hit()).distance == 4);
}

TEST_CASE("culling by parallel rays and a loose fit change no hit, and the three queries agree") {
    checkProperty([] {
        const Scene scene = randomBoxes();
        const Pose pose(scene);
        const Geometry geometry(pose);
        const Vec3 direction = glm::normalize(randomVector(-1, 1) + Vec3(0.001, 0.002, 0.003));
        std::vector<Vec3> origins;
        for (const NodeId node : scene.nodes.roots())
            origins.push_back(worldPosition(scene, node) + randomVector(-1, 1) - direction * 50.0);
        const ParallelRays parallel(origins, direction);
        const std::vector<NodeId> roots = scene.nodes.roots().toVector();
        const RayScene whole(geometry, roots);
        const RayScene part(geometry, roots, {.parallel = &parallel, .fit = BvhFit::loose});
        for (const Vec3& origin : origins) {
            const Ray ray{origin, direction};
            const std::vector<Hit> hits = whole.all(ray);
            const std::optional<Hit> first = part.nearest(ray);
            require(part.all(ray).size() == hits.size(), "no hit is lost");
            require(whole.occluded(ray) == !hits.empty(), "a ray is occluded when it has hits");
            require(part.occluded(ray) == !hits.empty(), "also with a loose fit");
            require(first ? first->distance == hits.at(0).distance : hits.empty(), "the nearest hit is the first");
        }
    });
}
