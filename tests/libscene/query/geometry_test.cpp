#include "libscene/edit/build.h"
#include "libscene/query/accessor.h"
#include "libscene/query/animation.h"
#include "libscene/query/bounds.h"
#include "tests/support/builders.h"
#include "tests/support/near.h"
#include "tests/support/random.h"

namespace scene::test {
namespace {

using Indices = std::vector<uint32_t>;

/// Four vertices on the x axis, at 0, 1, 2 and 3.
NodeId addRun(Scene& scene, PrimitiveMode mode, Indices indices = {}) {
    Primitive primitive =
        addPrimitive(scene, {.positions = {{0, 0, 0}, {1, 0, 0}, {2, 0, 0}, {3, 0, 0}}, .indices = std::move(indices)});
    primitive.mode = mode;
    return addNode(scene, "run", {}, {}, scene.meshes.add({.primitives = {primitive}}));
}

Indices elementsOf(PrimitiveMode mode) {
    Scene scene = emptyScene();
    const NodeId node = addRun(scene, mode);
    const Pose pose(scene);
    const Geometry geometry(pose);
    const Array<uint32_t>& indices = geometry.drawn(node).parts.front().shape->indices;
    return {indices.begin(), indices.end()};
}

Box boundsOfAll(const Scene& scene) {
    const Pose pose(scene);
    return drawnBounds(Geometry(pose), scene.nodes.roots().toVector());
}

double sampled(Interpolation interpolation, std::vector<float> values, double seconds) {
    Scene scene;
    const Curve curve{.times = addAccessor(scene, std::vector{1.0F, 3.0F}, Usage::times),
                      .values = addAccessor(scene, std::move(values), Usage::other),
                      .interpolation = interpolation};
    return sampleCurve(scene, curve, seconds, false).front();
}

TEST_CASE("strips, fans and loops are listed in the specification's order") {
    CHECK(elementsOf(PrimitiveMode::triangleStrip) == Indices{0, 1, 2, 1, 3, 2});
    CHECK(elementsOf(PrimitiveMode::triangleFan) == Indices{1, 2, 0, 2, 3, 0});
    CHECK(elementsOf(PrimitiveMode::lineLoop) == Indices{0, 1, 1, 2, 2, 3, 3, 0});
    CHECK(elementsOf(PrimitiveMode::triangles) == Indices{0, 1, 2});
}

TEST_CASE("bounds leave out vertices that no index uses, and an index out of range is an error") {
    Scene scene = emptyScene();
    addRun(scene, PrimitiveMode::lines, {1, 2});
    CHECK(boundsOfAll(scene) == near(Box{{1, 0, 0}, {2, 0, 0}}));
    addRun(scene, PrimitiveMode::lines, {1, 4});
    CHECK_THROWS_AS(boundsOfAll(scene), Error);
}

TEST_CASE("bounds are those of every drawn point, also at map coordinates") {
    checkProperty([] {
        Scene scene = emptyScene();
        const NodeId far = addNode(scene, "far", {}, at(1e7, 0, -1e7));
        const MeshId mesh = addTriangleMesh(scene, {randomVector(-5, 5), randomVector(-5, 5), randomVector(-5, 5)});
        for (size_t count = 1 + randomBelow(4); count > 0; --count)
            addNode(scene, "part", far, randomTrs(), mesh);
        Box expected;
        for (const Vec3& point : drawnPoints(scene))
            expected.add(point);
        require(boundsOfAll(scene) == near(expected, 1e-4), "the box is tight");
    });
}

TEST_CASE("normalised integers are scaled, and sparse elements replace theirs") {
    Scene scene;
    const AccessorId id = addAccessor(scene, Bytes::owning(std::vector<int8_t>{-128, 127, 0}),
                                      {.component = Component::i8, .normalized = true}, Usage::attribute);
    scene.accessors.edit(id).sparse = Sparse{.count = 1,
                                             .indexView = addView(scene, Bytes::owning(std::vector<uint32_t>{2})),
                                             .valueView = addView(scene, Bytes::owning(std::vector<int8_t>{-127}))};
    const Array<float> values = readFloats(scene, id);
    CHECK(std::vector(values.begin(), values.end()) == std::vector{-1.0F, 1.0F, -1.0F});
}

TEST_CASE("curves interpolate as the specification says, and hold their ends") {
    CHECK(sampled(Interpolation::linear, {10, 20}, 1.5) == near(12.5));
    CHECK(sampled(Interpolation::linear, {10, 20}, 0) == near(10.0));
    CHECK(sampled(Interpolation::linear, {10, 20}, 9) == near(20.0));
    CHECK(sampled(Interpolation::step, {10, 20}, 2.9) == near(10.0));
    // The cubic t^3 from t = 1 to 3, by its values and slopes.
    CHECK(sampled(Interpolation::cubicSpline, {0, 1, 3, 27, 27, 0}, 2.5) == near(15.625));
}

} // namespace
} // namespace scene::test
