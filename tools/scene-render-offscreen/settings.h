#pragma once

#include "libscene/picture/compare.h"
#include "libscene/render/renderer.h"
#include "tools/common/camera_options.h"

namespace scene::cli {

/// What the command line said.
struct RenderSettings {
    /// This must outlive `command`'s run.
    void addTo(Command& command);
    /// Checks the options against each other, and loads the environment. Throws Error.
    void prepare(Run& run);

    /// The number of frames in a turntable or an animation, or zero for a still.
    uint32_t frameCount() const { return std::max(turntable, frames); }
    /// The greatest difference from the reference that passes.
    double tolerance() const { return threshold.value_or(noticeableDifference); }

    CameraArguments camera;
    DisplayArguments display;
    RenderOptions render;
    std::string environment = "studio";
    std::string variant;
    bool noLights = false;
    bool stats = false;

    uint32_t turntable = 0;
    uint32_t frames = 0;
    std::optional<double> framesPerSecond;
    bool sheet = false;

    std::string reference;
    std::string diff;
    std::optional<double> threshold;
    bool update = false;
};

} // namespace scene::cli
