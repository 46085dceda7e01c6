#include "libscene/render/camera.h"
#include "tests/support/near.h"

#include <rapidcheck.h>

using namespace scene;
using namespace scene::test;

namespace {

constexpr double rightAngle = std::numbers::pi / 2;

Subject boxSubject(const Box& box) {
    return [box](const Mat4& spaceFromWorld) { return transformBox(spaceFromWorld, box); };
}

View fromFiveMetres(bool orthographic) {
    return aimedView(
        {.size = {200, 100}, .eye = Vec3(0, 0, 5), .target = Vec3(0), .fov = rightAngle, .orthographic = orthographic},
        boxSubject({}));
}

} // namespace

TEST_CASE("the top right corner of a picture looks up and to the right") {
    CHECK(sightLine(fromFiveMetres(false), {200, 0}).direction == near(glm::normalize(Vec3(2, 1, -1))));
    CHECK(sightLine(fromFiveMetres(true), {200, 0}).origin == near(Vec3(10, 5, 5)));
}

TEST_CASE("coverage is the bounding sphere's share of the picture's height") {
    const Box radiusThree{{-1, -2, -2}, {1, 2, 2}};
    CHECK(coverage(fromFiveMetres(false), radiusThree) == near(3.0 / 4));
    CHECK(coverage(fromFiveMetres(true), radiusThree) == near(3.0 / 5));
}

TEST_CASE("from inside a sphere, coverage still falls in an open range") {
    const double inside = coverage(fromFiveMetres(false), {Vec3(-9), Vec3(9)});
    CHECK(inside > 1e6);
    CHECK(inside < CoverageRange().max);
}

TEST_CASE("an empty subject cannot be framed") {
    CHECK_THROWS_AS(aimedView({}, boxSubject({})), CheckFailed);
}

TEST_CASE("a framed box lies ahead and inside the picture") {
    CHECK(rc::check([] {
        const auto point = [] {
            return Vec3(*rc::gen::inRange(-99, 99), *rc::gen::inRange(-99, 99), *rc::gen::inRange(-99, 99));
        };
        Box box;
        box.add(point());
        box.add(point());
        const View view = aimedView({.size = {*rc::gen::inRange(1U, 999U), *rc::gen::inRange(1U, 999U)},
                                     .target = *rc::gen::arbitrary<bool>() ? std::optional(point()) : std::nullopt,
                                     .fov = *rc::gen::inRange(1, 30) / 10.0,
                                     .side = static_cast<Side>(*rc::gen::inRange(0, 7)),
                                     .orthographic = *rc::gen::arbitrary<bool>()},
                                    boxSubject(box));
        for (unsigned corner = 0; corner < 8; ++corner) {
            const Vec3 seen = transformPoint(view.eyeFromWorld(), box.corner(corner));
            const Vec2 room = view.halfExtent * (view.orthographic ? 1 : -seen.z);
            RC_ASSERT(seen.z < 0 && std::abs(seen.x) < room.x && std::abs(seen.y) < room.y);
        }
    }));
}
