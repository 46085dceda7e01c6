#pragma once

#include "tools/common/job.h"

namespace scene::cli {

/// What the command line names as input.
struct InputArguments {
    std::vector<std::string> paths;
    std::string filesFrom;
};

/// The files, with folders searched for scenes in name order, leaving out hidden parts and `outDir`. Stdin if nothing
/// is named. A folder that cannot be searched is an input itself, which fails. Throws Error if a folder holds no scene.
std::vector<Input> findInputs(const InputArguments& arguments, const Path& outDir);

} // namespace scene::cli
