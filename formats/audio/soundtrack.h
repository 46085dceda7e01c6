#pragma once

#include "formats/audio/clip.h"
#include "formats/io/file.h"
#include "libscene/sound/attach.h"
#include "libscene/sound/listen.h"

// A scene's sounds over time. Every sound starts at time zero, and runs on while it is hidden.
namespace scene::audio {

/// The longest soundtrack, in seconds.
inline constexpr double durationLimit = 1800;

/// `sound` with the audio, name and media type of a WAV, Ogg or MP3 file, for `attachSound`. Throws Error, naming the
/// file, if it does not decode. `notes` say if other readers may not play it.
NewSound readSound(const Path& file, NewSound sound, Notes& notes);

/// `activeSounds`, without those that have not begun or have played to their end. No moment is the rest pose, at zero.
/// `notes` count those that wait to be started.
std::vector<ActiveSound> playingSounds(const Scene& scene, std::optional<Moment> moment, const ListenOptions& options,
                                       Notes& notes);

/// What the microphone hears from `start` on, in stereo, while the animations move the emitters and the camera and hide
/// branches. Without `seconds`, it lasts until the animations have ended and every sound has played once. A mix that
/// would distort is turned down as a whole; `notes` say so, and also if it is silent. Throws Error, naming the audio,
/// if some that is heard cannot be read.
Clip renderSoundtrack(const Scene& scene, Moment start, std::optional<double> seconds, const ListenOptions& options,
                      Notes& notes);

} // namespace scene::audio
