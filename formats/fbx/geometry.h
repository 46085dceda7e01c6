#pragma once

#include "formats/conventions/corners.h"
#include "formats/fbx/document.h"

namespace scene::fbx {

/// A mesh or a line as triangles, lines and points. Decoding one touches nothing else, so many can be at once.
struct Geometry {
    /// Throws Error if it is damaged. With `recentre`, vertices that lie far out lose `offset`.
    Geometry(const Object& geometry, const Mat4& nodeFromFile, bool recentre);

    /// The elements of one kind that have one of the model's materials.
    struct Part {
        int32_t slot = 0;
        Corners corners;
    };

    std::vector<Part> parts;
    size_t pointCount = 0;
    Vec3 offset{0};
};

} // namespace scene::fbx
