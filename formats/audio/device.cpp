#include "formats/audio/device.h"

#include "formats/audio/muted_stderr.h"
#include "libscene/base/error.h"

#define AL_ALEXT_PROTOTYPES
#include <AL/alext.h>

#include <chrono>
#include <cstdlib>
#include <thread>

namespace scene::audio {

/// An open device, with the buffers and sources on it.
class Context {
public:
    /// Takes over `device`. `attributes` are pairs, followed by a zero.
    Context(ALCdevice* device, const ALCint* attributes)
        : device_(device, alcCloseDevice), context_(alcCreateContext(device, attributes), alcDestroyContext) {
        if (!context_)
            throw Error("OpenAL cannot mix on this device (error {:#x})", alcGetError(device));
        use();
        // Gains come from the scene's own formulas, so OpenAL only resamples and pans.
        alDistanceModel(AL_NONE);
    }
    ~Context() {
        use();
        alDeleteSources(static_cast<ALsizei>(sources_.size()), sources_.data());
        alDeleteBuffers(static_cast<ALsizei>(buffers_.size()), buffers_.data());
        alcSetThreadContext(nullptr);
    }

    ALCdevice* device() const { return device_.get(); }
    size_t sourceCount() const { return sources_.size(); }
    /// Directs this thread's calls here.
    void use() const { alcSetThreadContext(context_.get()); }

    ALuint addBuffer(const Clip& clip) {
        use();
        alGenBuffers(1, &buffers_.emplace_back());
        alBufferData(buffers_.back(), clip.channels == 1 ? AL_FORMAT_MONO_FLOAT32 : AL_FORMAT_STEREO_FLOAT32,
                     clip.samples.data(), static_cast<ALsizei>(clip.samples.size() * sizeof(float)), clip.rate);
        if (const ALenum error = alGetError())
            throw Error("OpenAL cannot take the audio: {}", alGetString(error));
        return buffers_.back();
    }

    ALuint addSource(ALuint buffer) {
        use();
        alGenSources(1, &sources_.emplace_back());
        alSourcei(sources_.back(), AL_BUFFER, static_cast<ALint>(buffer));
        ALint channels = 0;
        alGetBufferi(buffer, AL_CHANNELS, &channels);
        alSourcei(sources_.back(), AL_DIRECT_CHANNELS_SOFT, channels > 1 ? AL_TRUE : AL_FALSE);
        return sources_.back();
    }

private:
    std::unique_ptr<ALCdevice, decltype(&alcCloseDevice)> device_;
    std::unique_ptr<ALCcontext, decltype(&alcDestroyContext)> context_;
    std::vector<ALuint> buffers_;
    std::vector<ALuint> sources_;
};

namespace {

/// The sound systems that OpenAL tries print a page of complaints where there is no card.
ALCdevice* openCardQuietly() {
    const MutedStderr muted;
    return alcOpenDevice(nullptr);
}

} // namespace

void ignoreSoundCards() {
    setenv("ALSOFT_DRIVERS", "null", 1);
}

Mixer::Mixer() {
    // clang-format off
    const ALCint attributes[] = {ALC_FORMAT_CHANNELS_SOFT, ALC_STEREO_SOFT,
                                 ALC_FORMAT_TYPE_SOFT, ALC_FLOAT_SOFT,
                                 ALC_FREQUENCY, rate,
                                 ALC_MONO_SOURCES, voiceLimit,
                                 ALC_HRTF_SOFT, ALC_FALSE,
                                 ALC_OUTPUT_LIMITER_SOFT, ALC_FALSE, 0};
    // clang-format on
    context_ = std::make_unique<Context>(alcLoopbackOpenDeviceSOFT(nullptr), attributes);
}

Mixer::~Mixer() = default;

Mixer::Buffer Mixer::load(const Clip& clip) {
    return Buffer{context_->addBuffer(clip)};
}

Mixer::Voice Mixer::start(Buffer buffer, double offset, double speed, bool loop) {
    if (context_->sourceCount() == voiceLimit)
        throw Error(Code::pastLimit, "more than {} sounds are heard; choose some with --select", voiceLimit);
    const ALuint source = context_->addSource(static_cast<ALuint>(buffer));
    alSourcef(source, AL_GAIN, 0);
    alSourcef(source, AL_MAX_GAIN, alGetFloat(AL_GAIN_LIMIT_SOFT));
    alSourcef(source, AL_PITCH, static_cast<float>(speed));
    alSourcef(source, AL_SEC_OFFSET, static_cast<float>(offset));
    alSourcei(source, AL_LOOPING, loop ? AL_TRUE : AL_FALSE);
    alSourcePlay(source);
    return Voice{source};
}

void Mixer::set(Voice voice, double gain, const Vec3& direction) {
    const Vec3f unit(direction == Vec3(0) ? Vec3(0, 0, -1) : glm::normalize(direction));
    context_->use();
    alSourcef(static_cast<ALuint>(voice), AL_GAIN, static_cast<float>(gain));
    alSourcefv(static_cast<ALuint>(voice), AL_POSITION, &unit.x);
}

void Mixer::render(std::span<float> samples) {
    alcRenderSamplesSOFT(context_->device(), samples.data(), static_cast<ALCsizei>(samples.size() / 2));
}

Speaker::Speaker() {
    ALCdevice* device = openCardQuietly();
    if (device == nullptr)
        throw Error("there is no sound card; write a file with 'scene-sound render -o OUT.wav'");
    context_ = std::make_unique<Context>(device, nullptr);
}

Speaker::~Speaker() = default;

void Speaker::play(const Clip& clip) {
    const ALuint source = context_->addSource(context_->addBuffer(clip));
    alSourcePlay(source);
    for (ALint state = AL_PLAYING; state == AL_PLAYING;) {
        alGetSourcei(source, AL_SOURCE_STATE, &state);
        // After the last question too, so that the card plays out what it holds.
        std::this_thread::sleep_for(std::chrono::milliseconds(100));
    }
}

} // namespace scene::audio
