#pragma once

#include "libscene/query/geometry.h"

namespace scene {

/// A primitive is one draw call at each node, however many instances that has.
struct DrawCost {
    size_t triangles = 0;
    size_t drawCalls = 0;

    void add(const Drawn& drawn) {
        drawCalls += drawn.parts.size();
        for (const Part& part : drawn.parts)
            triangles += part.shape->triangleCount() * drawn.copies();
    }
};

} // namespace scene
