#include "tests/support/random.h"

#include "tests/support/builders.h"

#include <doctest/doctest.h>
#include <rapidcheck.h>

namespace scene::test {

void checkProperty(const std::function<void()>& property) {
    CHECK(rc::check([&] { property(); }));
}

void require(bool holds, const char* what) {
    if (!holds)
        RC_FAIL(what);
}

size_t randomBelow(size_t count) {
    return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange<size_t>(0, count));
}

bool oneIn(size_t count) {
    return randomBelow(count) == count - 1;
}

double randomBetween(double low, double high) {
    return low + static_cast<double>(randomBelow(static_cast<size_t>(100 * (high - low)) + 1)) / 100;
}

Vec3 randomVector(double low, double high) {
    return Vec3{randomBetween(low, high), randomBetween(low, high), randomBetween(low, high)};
}

Quat randomRotation() {
    const Vec3 axis = randomVector(0.1, 1);
    return turn(randomBetween(0, 360), axis);
}

Trs randomTrs() {
    Trs trs{randomVector(-3, 3), randomRotation(), randomVector(0.7, 1.4)};
    if (oneIn(5))
        trs.scale.y *= -1;
    return trs;
}

} // namespace scene::test
