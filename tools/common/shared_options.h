#pragma once

#include "tools/common/inputs.h"
#include "tools/common/log.h"
#include "tools/common/tool.h"

namespace scene::cli {

/// All that the options of every tool say.
struct SharedOptions {
    Run run;
    InputArguments inputs;
    Path depfile;
    /// The values of the options that name files to read.
    std::vector<Path> sources;
    Verbosity verbosity = Verbosity::normal;
    /// Zero for all cores.
    uint32_t threads = 0;
};

/// The options that every command has, bound to `shared`, apart from those that `command` defines in its own way.
std::deque<Option> sharedOptions(const Command& command, SharedOptions& shared);

} // namespace scene::cli
