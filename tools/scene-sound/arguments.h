#pragma once

#include "formats/audio/soundtrack.h"
#include "libscene/sound/attach.h"
#include "tools/common/camera_options.h"

namespace scene::cli {

/// The options of `add`.
struct SoundArguments {
    /// This must outlive `command`'s run.
    void addTo(Command& command);
    /// Reads the audio file into `sound`. Throws Error if it is no audio, or if the options contradict each other.
    void load();

    std::string file;
    bool global = false;
    /// Whether an option was given that only a positional emitter has.
    bool positional = false;
    NewSound sound;
};

/// The options that say who listens, from where and when.
struct ListenerArguments {
    /// This must outlive `command`'s run.
    void addTo(Command& command);
    void addDurationTo(Command& command);
    /// Throws Error if the camera is not there, or if the options contradict each other.
    ListenOptions resolve(Job& job) const;

    std::optional<Vec3> microphone;
    std::optional<Vec3> facing;
    std::string camera;
    bool startAll = false;
    std::optional<double> duration;
    DisplayArguments display;
};

} // namespace scene::cli
