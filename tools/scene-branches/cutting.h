#pragma once

#include "libscene/edit/extract.h"
#include "tools/common/tool.h"

// What extract, split and remove have in common.
namespace scene::cli {

/// `--local` and `--center`.
void addFrameOptions(Command& command, ExtractOptions& options);

/// The branches that `--exclude` names inside the given ones. A cut takes them out of what it acts on.
std::vector<NodeId> excludedWithin(const Job& job, std::span<const NodeId> branches);
/// The branches to extract, with the excluded ones inside them removed from the scene.
std::vector<NodeId> branchesToKeep(Job& job);

/// `extractBranches`, with the map origin kept true.
Mat4 extractOnMap(Scene& scene, std::span<const NodeId> branches, const ExtractOptions& options, Notes& notes);

} // namespace scene::cli
