#pragma once

#include "formats/audio/clip.h"
#include "libscene/base/math.h"

// Mixing and playing, through OpenAL Soft.
namespace scene::audio {

/// Keeps OpenAL from looking for sound cards and servers, which a Mixer does not need. Call it before starting threads.
void ignoreSoundCards();

class Context;

/// Mixes voices to stereo in memory, as fast as it can, through the loopback device. Each may be used by one thread.
class Mixer {
public:
    static constexpr int rate = 48'000;
    static constexpr size_t voiceLimit = 4096;

    enum class Buffer : uint32_t {};
    enum class Voice : uint32_t {};

    Mixer();
    ~Mixer();

    /// Only a mono clip can be placed. A stereo clip goes straight to the two channels.
    Buffer load(const Clip& clip);
    /// Starts a silent voice, `offset` seconds into its buffer. Throws Error past `voiceLimit`.
    Voice start(Buffer buffer, double offset, double speed, bool loop);
    /// `direction` is in the listener's space, and its length does not count.
    void set(Voice voice, double gain, const Vec3& direction);
    /// Fills `samples` with the next frames, left and right in turn.
    void render(std::span<float> samples);

private:
    std::unique_ptr<Context> context_;
};

/// The default sound card.
class Speaker {
public:
    /// Throws Error if there is none.
    Speaker();
    ~Speaker();

    /// Returns when the clip has ended.
    void play(const Clip& clip);

private:
    std::unique_ptr<Context> context_;
};

} // namespace scene::audio
