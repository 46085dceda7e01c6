#pragma once

#include "libscene/ops/boxlod/leaves.h"

namespace scene::boxlod {

/// Marks the leaves that move relative to their object's parent, and grows their bounds to hold that motion: in each
/// animation alone, and in all at once. It is sampled at every key and between keys, with a margin for curved paths.
void encloseMotion(const Pose& rest, std::span<Object> objects);

} // namespace scene::boxlod
