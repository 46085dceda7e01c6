#pragma once

#include "libscene/core/scene.h"

namespace scene {

struct ExtractOptions {
    /// Leaves out all transforms down to and including each branch's own, so that its frame at rest is the world's.
    bool local = false;
    /// Then moves the bottom centre of all that is drawn to the origin.
    bool center = false;
};

/// Reduces the file to independent branches of the current stage and what they use. They keep their world transforms
/// at all times, and the visibility, mask and material that they had from above. Joints that they need, and animated
/// ancestors, stay as bare nodes; other ancestors dissolve. Returns the matrix that puts the first branch back where it
/// stood. Throws Error for `local` if a branch's frame is flat.
Mat4 extractBranches(Scene& scene, std::span<const NodeId> branches, const ExtractOptions& options = {});

} // namespace scene
