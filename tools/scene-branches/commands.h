#pragma once

#include "tools/common/tool.h"

// Each function declares the subcommands of the source file that is named after it.
namespace scene::cli {

void declareTree(Tool& tool);
void declareLook(Tool& tool);
void declareDiff(Tool& tool);
void declareCut(Tool& tool);
void declareSplit(Tool& tool);
void declareRearrange(Tool& tool);
void declareAdd(Tool& tool);
void declareSet(Tool& tool);

} // namespace scene::cli
