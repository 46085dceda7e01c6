#pragma once

#include "libscene/base/bytes.h"

#include <vector>

// Sound files, through libsndfile.
namespace scene::audio {

/// A file that would decode to more samples than this is refused.
inline constexpr size_t sampleLimit = size_t{1} << 28U;

/// Decoded sound. Full scale is -1 to 1.
struct Clip {
    /// Frames a second.
    int rate = 0;
    int channels = 0;
    /// Frame by frame, with one sample for each channel.
    std::vector<float> samples;

    size_t frames() const { return samples.size() / channels; }
    double seconds() const { return static_cast<double>(frames()) / rate; }
};

/// Reads WAV, Ogg or MP3. Throws Error if the bytes are none of these, are damaged or hold no sound. A file that is
/// cut short gives what it has.
Clip decode(const Bytes& file);

/// The mean of the channels.
Clip toMono(Clip clip);

/// With 16 bits a sample.
Bytes encodeWav(const Clip& clip);

} // namespace scene::audio
