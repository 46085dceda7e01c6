#include "tools/common/shown_branches.h"

#include "libscene/edit/empty.h"
#include "libscene/query/select.h"

namespace scene::cli {

std::optional<std::vector<NodeId>> shownBranches(Job& job) {
    std::optional<std::vector<NodeId>> branches;
    if (!job.run.select.empty())
        branches = job.branches();
    else if (!job.run.exclude.empty())
        job.matches(); // Refuses a selector that matches nothing.
    if (!job.run.exclude.empty())
        emptyBranches(job.scene, matchNodes(job.scene, job.run.exclude).nodes);
    return branches;
}

} // namespace scene::cli
