#pragma once

#include "libscene/edit/behaviour.h"
#include "libscene/edit/extras.h"
#include "libscene/edit/remove.h"
#include "libscene/edit/strip.h"
#include "libscene/query/select.h"
#include "libscene/query/stats.h"

#include <functional>

// Looking at a hierarchy and editing it by selectors. formats/ops/branches.h has the jobs that need files or maps.
// Whatever takes a selection throws as `selectBranches` does.
namespace scene {

struct TreeOptions {
    /// The most levels below the branches' roots.
    std::optional<uint32_t> depth;
    /// Without a depth, cuts a tree of over a thousand nodes down to some two hundred lines.
    bool fold = false;
};

/// A node, or a run of siblings that is folded into one line.
struct TreeLine {
    NodeId node;
    uint32_t depth = 0;
    /// Whether no sibling's line follows.
    bool last = false;
    /// Zero for a single node.
    size_t foldedBranches = 0;
    Cost cost;
    /// What a single node carries and how it behaves, a few words for each.
    std::vector<std::string> features;
};

/// Calls `take` for each line, parents first. Returns whether the tree was folded.
bool listTree(const Scene& scene, const Selection& selection, const TreeOptions& options,
              const std::function<void(const TreeLine&)>& take);

struct BranchStats : Stats {
    /// The distinct ones that the branches hold, drawn or not.
    size_t meshes = 0;
    size_t materials = 0;
    size_t textures = 0;
};

/// Of independent branches.
BranchStats branchStats(const Pose& pose, std::span<const NodeId> branches, const Display& display = {});

/// `removeBranches`, sparing what is excluded inside the selected ones.
RemoveReport removeSelection(Scene& scene, const Selection& selection);

/// `stripBranches`. An empty selection strips the stage, and the extras of the whole file.
void stripSelection(Scene& scene, const Selection& selection, const Components& components);

struct SetOptions {
    Behaviour behaviour;
    /// Which children each node shows, in place of `Behaviour::shownChildren`: "all", "none", a name or glob, `#index`,
    /// or else a position from 0.
    std::optional<std::string> choice;
    std::vector<Extra> extras;
};

struct SetReport {
    size_t nodes = 0;
    Notes notes;
};

/// Changes every selected node, or the roots if the selection is empty. Throws Error if one lacks the chosen child.
SetReport setOnSelection(Scene& scene, const Selection& selection, const SetOptions& options);

} // namespace scene
