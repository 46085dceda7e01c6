#pragma once

#include "formats/ops/render.h"
#include "tools/common/camera_options.h"

namespace scene::cli {

/// What the command line said.
struct RenderSettings {
    /// This must outlive `command`'s run.
    void addTo(Command& command);
    /// Checks the options against each other, and loads the environment. Throws Error.
    void prepare(Run& run);
    /// With the names and selectors looked up in the job's scene.
    SequenceOptions sequenceFor(Job& job) const;
    /// `output` is as `-o` or `--out-dir` gives it. Throws Error if it cannot hold what is asked for.
    PictureFileOptions filesFor(const Run& run, const Path& output) const;

    CameraArguments camera;
    DisplayArguments display;
    /// As far as it does not depend on the scene.
    SequenceOptions sequence;
    std::string environment = "studio";
    std::string variant;
    bool noLights = false;
    bool stats = false;
    bool sheet = false;

    std::string reference;
    std::string diff;
    std::optional<double> threshold;
    bool update = false;
};

} // namespace scene::cli
