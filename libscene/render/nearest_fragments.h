#pragma once

#include "libscene/render/fragments.h"

namespace scene::render {

/// Is given some fragments, and for each lane in use its pixel's index in the picture.
using FragmentVisitor = std::function<void(const Fragments&, std::span<const size_t> pixels)>;

/// Finds, under each pixel's centre, the nearest surface whose alpha there is above `least`. Calls `visit` on all
/// cores.
void forEachNearestFragment(std::span<const Draw> draws, const Projection& projection, float least,
                            const FragmentVisitor& visit);

} // namespace scene::render
