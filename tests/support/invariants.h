#pragma once

#include "libscene/core/scene.h"

namespace scene::test {

/// What is wrong with a scene, one line each: broken links, references to missing or removed nodes, shear in a
/// transform, an animated matrix, joints without a common root, a wrong skeleton, data outside its buffer.
std::vector<std::string> brokenInvariants(const Scene& scene);

/// Fails the current test for each of them. Call it after every edit.
void checkInvariants(const Scene& scene);

} // namespace scene::test
