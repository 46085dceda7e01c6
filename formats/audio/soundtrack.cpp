#include "formats/audio/soundtrack.h"

#include "formats/audio/device.h"
#include "formats/io/locator.h"
#include "libscene/base/text.h"
#include "libscene/query/animation.h"
#include "libscene/query/playback.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace scene::audio {
namespace {

/// The scene is posed 60 times a second. OpenAL fades from each gain to the next.
constexpr size_t framesPerPose = Mixer::rate / 60;

/// Where each sound is in its audio at a time. A file is read only if the answer depends on its length, which
/// only decoding tells: a header may promise more than there is.
class Timeline {
public:
    explicit Timeline(const Scene& scene) : scene_(scene) {}

    /// Names the audio in its errors.
    Clip read(AudioId id) {
        try {
            Clip clip = decode(bytesOf(scene_, id));
            lengths_[id] = clip.seconds();
            return clip;
        } catch (const Error& error) {
            throw Error("audio {}: {}", id.index, error.what());
        }
    }
    /// The time that one pass takes.
    double length(SoundId id) {
        const Sound& sound = scene_.sounds[id];
        if (!(sound.playbackRate > 0))
            throw Error("audio source {} has the playback rate {}, which is not above 0", id.index, sound.playbackRate);
        if (!lengths_.contains(sound.audio))
            read(sound.audio);
        return lengths_[sound.audio] / sound.playbackRate;
    }
    bool playing(SoundId id, double time) {
        return time == 0 || (time > 0 && (scene_.sounds[id].loop || time < length(id)));
    }
    /// In the audio's own seconds.
    double offset(SoundId id, double time) { return std::fmod(time, length(id)) * scene_.sounds[id].playbackRate; }

private:
    const Scene& scene_;
    std::map<AudioId, double> lengths_;
};

/// Gives each sound a voice when it is first heard, and keeps that voice in step with it.
class Voices {
public:
    Voices(const Scene& scene, Timeline& timeline, Mixer& mixer) : scene_(scene), timeline_(timeline), mixer_(mixer) {}

    void follow(std::span<const ActiveSound> sounds, double time) {
        for (auto& [place, uses] : voices_)
            uses.heard = 0;
        for (const ActiveSound& sound : sounds) {
            if (!(sound.gain > 0) || !timeline_.playing(sound.sound, time))
                continue;
            Uses& uses = voices_[{sound.node, sound.emitter, sound.sound}];
            if (uses.heard == uses.voices.size())
                uses.voices.push_back(start(sound, time));
            mixer_.set(uses.voices[uses.heard++], sound.gain, sound.position.value_or(Vec3(0)));
        }
        for (const auto& [place, uses] : voices_)
            for (const Mixer::Voice voice : std::span(uses.voices).subspan(uses.heard))
                mixer_.set(voice, 0, Vec3(0));
    }

private:
    /// A node in a shared detail level is heard once for each use of that level.
    struct Uses {
        std::vector<Mixer::Voice> voices;
        size_t heard = 0;
    };

    Mixer::Buffer buffer(AudioId audio, bool placed) {
        if (!buffers_.contains({audio, placed})) {
            Clip clip = timeline_.read(audio);
            if (placed || clip.channels > 2)
                clip = toMono(std::move(clip));
            buffers_[{audio, placed}] = mixer_.load(clip);
        }
        return buffers_[{audio, placed}];
    }

    Mixer::Voice start(const ActiveSound& active, double time) {
        const Sound& sound = scene_.sounds[active.sound];
        const Mixer::Buffer loaded = buffer(sound.audio, active.position.has_value());
        return mixer_.start(loaded, timeline_.offset(active.sound, time), sound.playbackRate, sound.loop);
    }

    const Scene& scene_;
    Timeline& timeline_;
    Mixer& mixer_;
    std::map<std::pair<AudioId, bool>, Mixer::Buffer> buffers_;
    std::map<std::tuple<NodeId, EmitterId, SoundId>, Uses> voices_;
};

/// The time by which every sound has played once, also those that an animation has yet to show.
double lastSoundEnd(const Scene& scene, Timeline& timeline, ListenOptions options) {
    options.display.showHidden = !scene.animations.empty();
    double end = 0;
    for (const ActiveSound& sound : activeSounds(Pose(scene), options))
        end = std::max(end, timeline.length(sound.sound));
    return end;
}

void fitToFullScale(Clip& mix, Notes& notes) {
    float peak = 0;
    for (const float sample : mix.samples)
        peak = std::max(peak, std::abs(sample));
    if (peak == 0)
        notes.add(Code::noEffect, "nothing is heard, so the result is silence");
    if (peak <= 1)
        return;
    notes.add(Code::approximated, "the mix would distort, so it is turned down by {:.1f} dB", 20 * std::log10(peak));
    for (float& sample : mix.samples)
        sample /= peak;
}

void noteWaitingSounds(const Scene& scene, const ListenOptions& options, Notes& notes) {
    size_t count = 0;
    for (const SoundId id : scene.sounds.ids())
        count += scene.sounds[id].audio && !scene.sounds[id].autoplay ? 1 : 0;
    if (count > 0 && !options.startAll)
        notes.add(Code::leftOut, "left out {} without autoplay; see --start-all", counted(count, "sound"));
}

} // namespace

NewSound readSound(const Path& file, NewSound sound, Notes& notes) {
    try {
        sound.audio = readFile(file);
        decode(sound.audio); // Finds damage now, and not when it is played.
    } catch (const Error& error) {
        throw error.within(file.native());
    }
    sound.name = file.stem().string();
    sound.mimeType = mediaTypeOf(sound.audio);
    if (sound.mimeType != "audio/mpeg")
        notes.add(Code::remark, At("{}", file.native()), "stored as {}; other readers only promise to play MP3",
                  sound.mimeType);
    return sound;
}

std::vector<ActiveSound> playingSounds(const Scene& scene, std::optional<Moment> moment, const ListenOptions& options,
                                       Notes& notes) {
    noteWaitingSounds(scene, options, notes);
    Timeline timeline(scene);
    Playback playback(scene);
    std::vector<ActiveSound> sounds = activeSounds(Pose(playback.at(moment), moment), options);
    const double time = moment.value_or(Moment()).seconds;
    std::erase_if(sounds, [&](const ActiveSound& sound) { return !timeline.playing(sound.sound, time); });
    return sounds;
}

Clip renderSoundtrack(const Scene& scene, Moment start, std::optional<double> seconds, const ListenOptions& options,
                      Notes& notes) {
    noteWaitingSounds(scene, options, notes);
    Timeline timeline(scene);
    const double motionEnd = duration(scene, start.animation);
    const double length =
        seconds ? *seconds : std::max(motionEnd, lastSoundEnd(scene, timeline, options)) - start.seconds;
    if (!(length > 0))
        throw Error("no sound or animation is left to play; give --duration");
    if (length > durationLimit)
        throw Error(Code::pastLimit, "{} seconds are more than the limit of {}; give a shorter --duration", length,
                    durationLimit);

    Mixer mixer;
    Voices voices(scene, timeline, mixer);
    Clip mix{Mixer::rate, 2, std::vector<float>(2 * std::llround(length * Mixer::rate))};
    std::vector<ActiveSound> sounds;
    Playback playback(scene);
    bool moving = true;
    for (size_t frame = 0; frame < mix.frames(); frame += framesPerPose) {
        const double time = start.seconds + static_cast<double>(frame) / Mixer::rate;
        if (const Moment now{time, start.animation}; std::exchange(moving, time < motionEnd))
            sounds = activeSounds(Pose(playback.at(now), now), options);
        voices.follow(sounds, time);
        mixer.render(std::span(mix.samples).subspan(2 * frame, 2 * std::min(framesPerPose, mix.frames() - frame)));
    }
    fitToFullScale(mix, notes);
    return mix;
}

} // namespace scene::audio
