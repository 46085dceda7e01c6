#include "tests/support/builders.h"
#include "tests/support/near.h"
#include "tests/support/random.h"

namespace scene::test {
namespace {

TEST_CASE("any shear-free matrix decomposes into parts that give it back, mirrored or flattened") {
    checkProperty([] {
        Trs parts = randomTrs();
        for (int axis = 0; axis < 3; ++axis)
            parts.scale[axis] *= oneIn(6) ? 0 : 1;
        const std::optional<Trs> found = decompose(parts.matrix());
        require(found && found->matrix() == near(parts.matrix(), 1e-9), "the parts give the matrix");
    });
}

TEST_CASE("a transform under a matrix is their product, in each of its forms") {
    checkProperty([] {
        const Mat4 above = randomTrs().matrix();
        for (const Transform& local : {Transform(), Transform(Trs{randomVector(-9, 9)}), Transform(randomTrs()),
                                       Transform(randomTrs().matrix())})
            require(local.under(above) == above * local.matrix(), "it is the product");
    });
}

TEST_CASE("shear does not decompose") {
    CHECK(!decompose(Trs{.scale = {2, 1, 1}}.matrix() * Trs{.rotation = turn(45, zAxis)}.matrix()));
}

TEST_CASE("a replaced transform keeps its form, and the exact values of the parts that do not change") {
    const Trs parts{{1, 2, 3}, Quat(0.7071068, 0, 0.7071068, 0), {1, -2, 1}};
    const Transform moved = *Transform(parts).replacedBy(translationMatrix(xAxis) * parts.matrix());
    CHECK(moved.trs() == Trs{{2, 2, 3}, parts.rotation, parts.scale});

    const Transform turned = *Transform(parts).replacedBy(parts.matrix() * Trs{.rotation = turn(30, yAxis)}.matrix());
    CHECK(turned.trs().scale == parts.scale);
    CHECK(Transform(Mat4(1)).replacedBy(parts.matrix())->states(Transform::matrixPart));
}

} // namespace
} // namespace scene::test
