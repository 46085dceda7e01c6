#pragma once

#include "libscene/render/spots.h"

namespace scene::render {

/// Is given some spots, and for each lane in use its pixel's index in the picture.
using FrontVisitor = std::function<void(const Spots&, std::span<const size_t> pixels)>;

/// Finds, under each pixel's centre, the nearest surface whose alpha there is above `least`. Calls `visit` on all
/// cores.
void forEachFrontSpot(std::span<const Draw> draws, const Projection& projection, float least,
                      const FrontVisitor& visit);

} // namespace scene::render
