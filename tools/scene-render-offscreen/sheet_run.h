#pragma once

#include "tools/scene-render-offscreen/settings.h"

namespace scene::cli {

/// `--sheet`: draws every input into one picture. One that fails is reported and leaves a labelled gap. Returns the
/// exit status.
int runSheet(const Run& run, const RenderSettings& settings);

} // namespace scene::cli
