#include "libscene/ops/terrain/align.h"
#include "libscene/ops/terrain/grid_terrain.h"
#include "tests/support/near.h"

using namespace scene;
using namespace scene::test;

namespace {

/// The plane y = x, from -10 to 10 in x and z.
HeightGrid ramp() {
    return {.heights = {2, 2, Array<float>::owning(std::vector<float>{-10, 10, -10, 10})},
            .corner = {-10, -10},
            .step = Mat2(20)};
}

} // namespace

TEST_CASE("points are aligned within their own array") {
    const GridTerrain terrain(ramp());
    const double root = std::numbers::sqrt2;
    std::vector<Vec3> points{{0, root, 0}, {root, 0, 0}, {0, 0, 1}};

    SUBCASE("to the normal, and moved to the ground under the base") {
        CHECK(alignPoints(terrain, points, {2, 9, 3}, {.mode = AlignMode::normal}, points).has_value());
        CHECK(points == near(std::vector<Vec3>{{1, 3, 3}, {3, 3, 3}, {2, 2, 4}}));
    }
    SUBCASE("to an azimuth, without moving") {
        const AlignOptions options{.mode = AlignMode::azimuth, .azimuth = Vec3(0, 5, -1), .translate = false};
        CHECK(alignPoints(terrain, points, {2, 9, 3}, options, points).has_value());
        CHECK(points == near(std::vector<Vec3>{{0, root, 0}, {0, 0, -root}, {1, 0, 0}}));
    }
    SUBCASE("not at all, if the base has no ground") {
        CHECK_FALSE(alignPoints(terrain, points, {99, 9, 3}, {}, points).has_value());
        CHECK(points[2] == Vec3(0, 0, 1));
    }
}

TEST_CASE("points are projected within their own array, and those under the surface are clamped along down") {
    std::vector<Vec3> points{{0, 4, 0}, {5, -3, 1}, {50, 99, 0}};
    CHECK(projectPoints(GridTerrain(ramp()), points, {1, -1, 0}, {0, -2, 0}, points) == std::vector<size_t>{2});
    CHECK(points == near(std::vector<Vec3>{{2, 2, 0}, {5, 5, 1}, {50, 99, 0}}));
}
