#pragma once

#include "formats/ops/branches.h"
#include "tools/common/tool.h"

namespace scene::cli {

// Each declares the subcommands of the source file that is named after it.
void declareTree(Tool& tool);
void declareLook(Tool& tool);
void declareDiff(Tool& tool);
void declareCut(Tool& tool);
void declareRearrange(Tool& tool);
void declareAdd(Tool& tool);
void declareSet(Tool& tool);

inline Selection selectionOf(const Job& job) {
    return {job.run.select, job.run.exclude};
}

inline void reportBranches(Job& job, const BranchReport& report) {
    job.notes.append(report.notes);
    job.json.member("branches", report.branches);
}

/// An index, or null for none.
inline void writeNode(JsonWriter& json, std::string_view key, NodeId node) {
    if (node)
        json.member(key, node.index);
    else
        json.key(key).null();
}

} // namespace scene::cli
