#include "libscene/mesh/normals.h"
#include "tests/support/random.h"

#include <doctest/doctest.h>

namespace scene::test {
namespace {

/// A floor and a wall that share the edge from position 0 to 1. The wall is two triangles.
std::vector<Vec3f> foldNormals(const Smoothing& smoothing, const Vec3& size = Vec3(1)) {
    const std::vector<Vec3> positions{{0, 0, 0},      {size.x, 0, 0},      {size.x, 0, size.z},
                                      {0, 0, size.z}, {size.x, size.y, 0}, {0, size.y, 0}};
    const std::vector<uint32_t> corners{0, 3, 2, 1, 0, 1, 4, 0, 4, 5};
    const std::vector<uint32_t> sizes{4, 3, 3};
    return cornerNormals({positions, corners, sizes}, smoothing);
}

bool isSmooth(const std::vector<Vec3f>& normals) {
    return glm::distance(normals[0], glm::normalize(Vec3f(0, 1, 1))) < 1e-6 && normals[4] == normals[0] &&
           normals[7] == normals[0] && normals[1] == Vec3f(0, 1, 0);
}

bool isSharp(const std::vector<Vec3f>& normals) {
    return normals[0] == Vec3f(0, 1, 0) && normals[4] == Vec3f(0, 0, 1);
}

} // namespace

TEST_CASE("a smooth normal depends on the faces' angles, not on their size or number") {
    checkProperty([] { require(isSmooth(foldNormals({}, randomVector(1, 20))), "the normal halves the fold"); });
}

TEST_CASE("an edge is sharp between groups, in group 0, where it is marked and past the crease angle") {
    using Groups = std::vector<uint32_t>;
    CHECK(isSmooth(foldNormals({Groups{7, 7, 7}})));
    CHECK(isSharp(foldNormals({Groups{1, 3, 3}})));
    CHECK(isSharp(foldNormals({Groups{0, 0, 0}})));
    CHECK(isSmooth(foldNormals({Groups{1, 3, 2}, true})));
    CHECK(isSharp(foldNormals({Groups{1, 2, 2}, true})));
    CHECK(isSharp(foldNormals({.sharpEdges = std::vector<uint8_t>{0, 0, 0, 1, 0, 0, 0, 0, 0, 0}})));
    CHECK(isSharp(foldNormals({.creaseAngle = 1.5})));
    CHECK(isSmooth(foldNormals({.creaseAngle = 1.6})));
}

} // namespace scene::test
