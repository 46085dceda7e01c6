#pragma once

#include "tools/scene-validate/reports.h"
#include "tools/scene-validate/rules.h"

namespace scene::validate {

/// Reads a job's input, and holds it to the specification if it is glTF, and to the budgets. Fills in the issues, with
/// the severities that `rules` give them, and the thumbnail. Throws Error only if the file is not there or of no known
/// format, or if a selector or `--scene` matches nothing: all that is wrong with its content is an issue.
Verdict inspect(cli::Job& job, const Rules& rules, bool wantsThumbnail);

} // namespace scene::validate
