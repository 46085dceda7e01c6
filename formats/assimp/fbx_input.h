#pragma once

#include "formats/assimp/input.h"
#include "formats/fbx/records.h"

namespace scene::assimp {

/// The records of a binary FBX file, written again without the types that Assimp refuses. Assimp holds the whole file
/// while it works, and rounds its arrays to floats, so they are floats already here. `top` must outlive the result.
Input fbxInput(const fbx::Record& top);

} // namespace scene::assimp
