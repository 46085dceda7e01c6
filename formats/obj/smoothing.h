#pragma once

#include "formats/obj/statements.h"

namespace scene::obj {

/// Gives normals to the faces that are in a smoothing group and state none.
void addSmoothNormals(Contents& contents);

} // namespace scene::obj
