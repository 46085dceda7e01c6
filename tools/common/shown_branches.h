#pragma once

#include "tools/common/job.h"

namespace scene::cli {

/// The branches to draw or to hear, or nothing for the whole stage. The branches that `--exclude` names lose their
/// meshes and sounds in the job's scene, wherever they lie: their ancestors keep theirs, and their joints, lights and
/// cameras still work. Throws as `Job::matches`.
std::optional<std::vector<NodeId>> shownBranches(Job& job);

} // namespace scene::cli
