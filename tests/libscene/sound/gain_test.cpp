#include "libscene/sound/gain.h"
#include "tests/support/random.h"

#include <doctest/doctest.h>

namespace scene::test {

TEST_CASE("every distance model starts at full gain and never rises with distance") {
    checkProperty([] {
        const Emitter emitter{.distanceModel = static_cast<DistanceModel>(randomBelow(3)),
                              .maxDistance = oneIn(3) ? 0 : randomBetween(0, 20),
                              .refDistance = randomBetween(0.1, 10),
                              .rolloffFactor = randomBetween(0, 4)};
        const double distance = randomBetween(0, 30);
        const double nearer = distanceGain(emitter, distance);
        const double farther = distanceGain(emitter, distance + randomBetween(0, 30));
        require(distanceGain(emitter, emitter.refDistance) == 1, "full gain at the reference distance");
        require(0 <= farther && farther <= nearer && nearer <= 1, "the gain falls from 1 towards 0");
    });
}

TEST_CASE("an omnidirectional emitter ignores its cone") {
    CHECK(coneGain({.coneInnerAngle = 0.1, .coneOuterAngle = 0.2}, 3) == 1);
}

} // namespace scene::test
