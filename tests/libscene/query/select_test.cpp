#include "libscene/query/select.h"
#include "tests/support/builders.h"

#include <doctest/doctest.h>

namespace scene::test {
namespace {

using Indices = std::vector<uint32_t>;

Scene street() {
    Scene scene = emptyScene();
    const NodeId city = addNode(scene, "city");
    const NodeId car = addNode(scene, "car", city);
    addNode(scene, "wheel_[1]", car, {}, addTriangleMesh(scene, addMaterial(scene, "Rubber")));
    addNode(scene, "wheel_1", city);
    addNode(scene, "", addNode(scene, "in/out", city));
    addNode(scene, "#1");
    scene.nodes.editTraits(car).extras = R"({"doors":4.0,"kind":"van"})";
    return scene;
}

Indices matched(const std::string& selector, const std::vector<std::string>& exclude = {}) {
    Indices indices;
    for (const NodeId node : matchNodes(street(), std::span(&selector, 1), exclude).nodes)
        indices.push_back(node.index);
    return indices;
}

TEST_CASE("a name matches by glob, and typed exactly always matches itself") {
    CHECK(matched("wheel_*") == Indices{2, 3});
    CHECK(matched("wheel_[1]") == Indices{2, 3});
    CHECK(matched("#1") == Indices{1, 6});
    CHECK(matched("wheel_*", {"type:mesh"}) == Indices{3});
}

TEST_CASE("a path matches from a root, with ** for any number of steps") {
    CHECK(matched("/*") == Indices{0, 6});
    CHECK(matched("/city/*/wheel*") == Indices{2});
    CHECK(matched("/city/**/wheel*") == Indices{2, 3});
    CHECK(matched("/city/car/**") == Indices{2});
    CHECK(matched("/city/in/out/#5") == Indices{5});
    CHECK(matched("/car").empty());
}

TEST_CASE("nodes match by what they carry") {
    CHECK(matched("material:Rub*") == Indices{2});
    CHECK(matched("type:empty") == Indices{0, 1, 3, 4, 5, 6});
    CHECK(matched("extra:doors") == Indices{1});
    CHECK(matched("extra:doors=4") == Indices{1});
    CHECK(matched("extra:kind=van") == Indices{1});
    CHECK(matched("extra:kind=bus").empty());
}

TEST_CASE("near names are suggested, nearest first") {
    const std::vector<std::string_view> names{"tree", "house_12", "House_1", "House_1"};
    CHECK(suggestion("house_1", names) == "; did you mean 'House_1' or 'house_12'?");
    CHECK(suggestion("submarine", names).empty());
}

TEST_CASE("selected branches lie under no other, and hold nothing excluded unless they were named") {
    const Scene scene = street();
    CHECK(selectBranches(scene, {}) == std::vector{NodeId(0), NodeId(6)});
    CHECK(selectBranches(scene, {.select = {"wheel_*", "car"}}) == std::vector{NodeId(1), NodeId(3)});
    CHECK(selectBranches(scene, {.exclude = {"type:mesh"}}) == std::vector{NodeId(3), NodeId(4), NodeId(6)});
    CHECK(selectBranches(scene, {.select = {"car"}, .exclude = {"type:mesh"}}) == std::vector{NodeId(1)});
}

TEST_CASE("a selector that matches nothing is an error with a near name, but not for a search") {
    CHECK_THROWS_WITH_AS(selectNodes(street(), {.select = {"citty"}}), doctest::Contains("'city'"), Error);
    CHECK(findNodes(street(), {.select = {"citty"}}).empty());
}

} // namespace
} // namespace scene::test
