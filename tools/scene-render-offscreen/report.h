#pragma once

#include "libscene/render/sequence.h"
#include "tools/common/job.h"

namespace scene::cli {

/// What `--stats` prints.
std::string statsText(const SequenceReport& report, Pass pass);

void writeSequence(JsonWriter& json, const Nodes& nodes, const SequenceReport& report, Pass pass);

} // namespace scene::cli
