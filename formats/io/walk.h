#pragma once

#include "formats/io/file.h"

namespace scene {

/// The sorted files in and below `folder` that `takes` accepts. It is asked about each subfolder too, and links to
/// folders count as files. A folder that cannot be read is itself in the result.
std::vector<Path> walkFolder(const Path& folder,
                             const std::function<bool(const std::filesystem::directory_entry&, bool isFolder)>& takes);

} // namespace scene
