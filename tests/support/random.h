#pragma once

#include "libscene/core/transform.h"

#include <functional>
#include <vector>

// Property-based tests, without RapidCheck's headers in each of them. RC_PARAMS sets the seed.
namespace scene::test {

/// Runs `property` on many random cases, and fails the current test with the smallest one for which it throws.
void checkProperty(const std::function<void()>& property);
/// Fails the current case.
void require(bool holds, const char* what);

// Random values, for use inside a property.
size_t randomBelow(size_t count);
bool oneIn(size_t count);
/// In hundredths.
double randomBetween(double low, double high);
Vec3 randomVector(double low, double high);
Quat randomRotation();
/// With an uneven scale, which is sometimes a mirror.
Trs randomTrs();

template <class T>
T randomOf(const std::vector<T>& choices) {
    return choices[randomBelow(choices.size())];
}

} // namespace scene::test
