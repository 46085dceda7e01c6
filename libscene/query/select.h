#pragma once

#include "libscene/base/text.h"
#include "libscene/core/scene.h"

// Choosing nodes of the current stage by name, glob, path, index, material, type or extras. docs/command-line.md gives
// the forms. Nodes are returned in depth-first order.
namespace scene {

/// The nodes that match one of `select` (all, if it is empty) and none of `exclude`.
struct Selection {
    std::vector<std::string> select;
    std::vector<std::string> exclude;

    bool empty() const { return select.empty() && exclude.empty(); }
};

/// Throws Error, suggesting near names, if a selector matches nothing, or if nothing is left.
std::vector<NodeId> selectNodes(const Scene& scene, const Selection& selection);

/// The same as independent branches, so that nothing is acted on twice. With only `exclude`, they are the largest
/// branches that hold nothing excluded. An empty selection gives the roots.
std::vector<NodeId> selectBranches(const Scene& scene, const Selection& selection);

/// Throws Error unless just one node matches.
NodeId selectNode(const Scene& scene, const std::string& selector);

/// The independent branches that `exclude` names inside `branches`.
std::vector<NodeId> excludedWithin(const Scene& scene, std::span<const NodeId> branches,
                                   std::span<const std::string> exclude);

struct Matches {
    std::vector<NodeId> nodes;
    /// The selectors that matched nothing.
    std::vector<std::string> unmatched;
};

/// As `selectNodes`, but matching nothing is no error.
Matches matchNodes(const Scene& scene, std::span<const std::string> select, std::span<const std::string> exclude = {});

struct FindOptions {
    /// Only the branch of this node is searched.
    NodeId under;
    /// Leaves out matches that lie under another match.
    bool independent = false;
};

/// A search, which may find nothing.
std::vector<NodeId> findNodes(const Scene& scene, const Selection& selection, const FindOptions& options = {});

/// By name, or else by index. Throws Error, suggesting near names, if there is no such stage.
StageId findStage(const Scene& scene, const std::string& wanted);

/// Whether `name` is `pattern` exactly, or fits it as a glob.
bool matchesName(const std::string& pattern, const std::string& name);

} // namespace scene
