#pragma once

#include "formats/io/file.h"

namespace scene {

/// Whether a folder, given by its real path, holds much that has nothing to do with any one project: it is someone's
/// home folder, lies above one, or is a shared temporary folder.
bool isPrivateFolder(const Path& folder);

} // namespace scene
