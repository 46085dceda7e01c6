#include "libscene/edit/build.h"
#include "tests/support/builders.h"
#include "tests/support/near.h"
#include "tests/support/random.h"

namespace scene::test {
namespace {

TEST_CASE("positions state the box around them, however many there are") {
    checkProperty([] {
        std::vector<Vec3f> points(1 + randomBelow(100));
        Box box;
        for (Vec3f& point : points)
            box.add(point = randomVector(-9, 9));
        Scene scene = emptyScene();
        const AccessorId id = addAccessor(scene, points, Usage::positions);
        require(scene.accessors[id].min == std::vector{box.min.x, box.min.y, box.min.z}, "the least are stated");
        require(scene.accessors[id].max == std::vector{box.max.x, box.max.y, box.max.z}, "the greatest are stated");
    });
}

} // namespace
} // namespace scene::test
