#pragma once

#include "tools/common/tool.h"

namespace scene::cli {

/// Runs a command that works on each input, in parallel, and prints the results in input order. One input's failure is
/// reported and does not stop the rest. Returns the highest status. Throws Error if the outputs make no sense.
int runBatch(const Command& command, Run& run);

/// Runs `work`, and returns why it threw, if it did.
std::optional<Diagnostic> attempt(const std::function<void()>& work);
Status statusOf(const std::optional<Diagnostic>& failure);

} // namespace scene::cli
