#include "formats/audio/device.h"
#include "formats/audio/soundtrack.h"
#include "libscene/sound/gain.h"
#include "tools/common/camera_options.h"
#include "tools/common/shown_branches.h"
#include "tools/common/text.h"

#include <mutex>

using namespace scene;
using namespace scene::cli;

namespace {

void takeCone(Emitter& emitter, std::string_view text) {
    std::vector<double> values = parseNumbers(text);
    if (values.size() == 2)
        values.push_back(emitter.coneOuterGain);
    if (values.size() != 3 || values[0] < 0 || values[0] > values[1] || values[1] > 360 || values[2] > 1)
        throw Error("expected two rising angles from 0 to 360 and perhaps a gain up to 1, such as 60,120,0.1");
    emitter.shape = EmitterShape::cone;
    emitter.coneInnerAngle = values[0] * std::numbers::pi / 180;
    emitter.coneOuterAngle = values[1] * std::numbers::pi / 180;
    emitter.coneOuterGain = values[2];
}

Vec3 parseDirection(std::string_view text) {
    const Vec3 direction = parseVec3(text);
    if (!(glm::length(direction) > 0))
        throw Error("expected a direction, which cannot be zero");
    return glm::normalize(direction);
}

double parseDuration(std::string_view text) {
    const double seconds = parseNumber(text);
    if (!(seconds > 0 && seconds <= audio::durationLimit))
        throw Error("expected more than 0 and at most {} seconds", audio::durationLimit);
    return seconds;
}

/// The options of `add`.
struct SoundArguments {
    void addTo(Command& command) {
        Emitter& emitter = sound.emitter;
        command.text("--audio", "FILE", file, "A WAV, Ogg or MP3 file, which is stored as it is").required().source();
        command.option("--gain", "FACTOR", emitter.gain, parseNumber, "Multiplies the amplitude (default 1)");
        command.flag("--loop", sound.loop, "Start again at the end");
        command.flag("--global", global, "Equally loud everywhere, like background music");

        const size_t firstPositional = command.options.size();
        command.choice("--distance-model", emitter.distanceModel, {"linear", "inverse", "exponential"},
                       "How the sound fades with distance (default inverse)");
        command.option("--ref-distance", "METRES", emitter.refDistance, parseNumber,
                       "Where the fading starts (default 1)");
        command.option("--max-distance", "METRES", emitter.maxDistance, parseNumber,
                       "Where it stops (default: nowhere)");
        command.option("--rolloff", "FACTOR", emitter.rolloffFactor, parseNumber, "How quickly it fades (default 1)");
        command.option("--cone", "INNER,OUTER[,GAIN]",
                       "Full angles around the node's -Z, between which the gain falls from 1 to GAIN (default 0)",
                       [&emitter](const std::string& text) { takeCone(emitter, text); });
        for (size_t index = firstPositional; index < command.options.size(); ++index)
            command.options[index].take = [this, take = command.options[index].take](const std::string& text) {
                positional = true;
                take(text);
            };
    }

    /// Reads the audio file into `sound`. Throws Error if it is no audio, or if the options contradict each other.
    void load() {
        Emitter& emitter = sound.emitter;
        checkEmitter(emitter);
        if (global && positional)
            throw Error("a --global sound has no distance model or cone");
        if ((emitter.distanceModel == DistanceModel::linear || emitter.maxDistance > 0) &&
            emitter.maxDistance <= emitter.refDistance)
            throw Error("give a --max-distance beyond the --ref-distance of {}", emitter.refDistance);
        emitter.type = global ? EmitterType::global : EmitterType::positional;
        Notes notes;
        sound = audio::readSound(file, std::move(sound), notes);
        for (const Diagnostic& note : notes)
            warn(note.line());
    }

    std::string file;
    bool global = false;
    /// Whether an option was given that only a positional emitter has.
    bool positional = false;
    NewSound sound;
};

/// The options that say who listens, from where and when.
struct ListenerArguments {
    void addTo(Command& command) {
        command.option("--microphone", "X,Y,Z", microphone, parseVec3, "Where to listen (default 0,0,0)");
        command.option("--facing", "X,Y,Z", facing, parseDirection, "The direction that is ahead (default 0,0,-1)");
        command.text("--camera", "NAME", camera, "Listen from one of the scene's cameras: its name, index or node");
        command.flag("--start-all", startAll, "Also start the sounds that do not play by themselves");
        display.addTo(command);
    }

    void addDurationTo(Command& command) {
        command.option("--duration", "SECONDS", duration, parseDuration,
                       "How long to listen (default: until every sound and animation has played once)");
    }

    /// Throws Error if the camera is not there, or if the options contradict each other.
    ListenOptions resolve(Job& job) const {
        if (!camera.empty() && (microphone || facing))
            throw Error("--camera cannot be combined with --microphone or --facing");
        ListenOptions options{.display = display.display(), .startAll = startAll};
        options.microphone.position = microphone.value_or(options.microphone.position);
        options.microphone.facing = facing.value_or(options.microphone.facing);
        if (!camera.empty())
            options.microphone.camera = findCamera(job.scene, camera);
        options.branches = shownBranches(job);
        return options;
    }

    std::optional<Vec3> microphone;
    std::optional<Vec3> facing;
    std::string camera;
    bool startAll = false;
    std::optional<double> duration;
    DisplayArguments display;
};

void writeJson(JsonWriter& json, const Scene& scene, const ActiveSound& sound) {
    json.beginObject();
    if (sound.node)
        json.member("node", sound.node.index).member("path", pathOf(scene.nodes, sound.node));
    else
        json.key("node").null().key("path").null();
    if (sound.position)
        json.member("distance", glm::length(*sound.position)).member("position", *sound.position);
    else
        json.key("distance").null().key("position").null();
    json.member("gain", sound.gain).member("name", scene.sounds[sound.sound].name);
    json.member("loop", scene.sounds[sound.sound].loop).endObject();
}

std::vector<std::string> tableRow(const Scene& scene, const ActiveSound& sound) {
    const std::string& name = scene.sounds[sound.sound].name;
    return {sound.node ? pathOf(scene.nodes, sound.node) : "(scene)",
            name.empty() ? fmt::format("#{}", sound.sound.index) : name,
            sound.position ? fmt::format("{:.3f}", glm::length(*sound.position)) : "",
            fmt::format("{:.4f}", sound.gain)};
}

void list(Job& job, const ListenerArguments& listener) {
    const auto sounds =
        audio::playingSounds(job.scene, listener.display.moment(job.scene), listener.resolve(job), job.notes);
    if (job.run.json) {
        job.json.key("sounds").beginArray();
        for (const ActiveSound& sound : sounds)
            writeJson(job.json, job.scene, sound);
        job.json.endArray();
        return;
    }
    std::vector<std::vector<std::string>> rows{{"path", "sound", "distance", "gain"}};
    for (const ActiveSound& sound : sounds)
        rows.push_back(tableRow(job.scene, sound));
    job.text = sounds.empty() ? "no active sounds\n" : alignedTable(rows);
}

audio::Clip soundtrack(Job& job, const ListenerArguments& listener) {
    const Moment start = listener.display.moment(job.scene).value_or(Moment());
    audio::Clip mix = audio::renderSoundtrack(job.scene, start, listener.duration, listener.resolve(job), job.notes);
    job.json.member("duration", mix.seconds());
    return mix;
}

void render(Job& job, const ListenerArguments& listener) {
    const std::string extension = job.run.format.empty() ? lowerExtension(job.output) : "." + job.run.format;
    if (!extension.empty() && extension != ".wav")
        throw Error("sound is written only as .wav, not as {}", extension);
    if (job.run.json && job.output == "-")
        throw Error("--json needs -o, since the sound would go to stdout too");
    refuseTerminal(job.output);
    job.files.add(job.output, {audio::encodeWav(soundtrack(job, listener))});
}

} // namespace

int main(int argc, char** argv) {
    Tool tool("scene-sound", "Attaches sounds to a scene, and lists, mixes or plays what is heard in it");
    ListenerArguments listener;

    Command& listing = tool.command("list", "The active sounds, with their distance and gain",
                                    {"scene-sound list town.glb --microphone 0,2,10"});
    listener.addTo(listing);
    listing.reports([&](Job& job) { list(job, listener); });

    SoundArguments added;
    Command& adding = tool.command("add", "Attach a sound that plays from the start to each selected node",
                                   {"scene-sound add town.glb --audio chime.wav --select sails --loop -o loud.glb"});
    added.addTo(adding);
    adding.prepares([&](Run&) { added.load(); });
    adding.edits([&](Job& job) {
        const std::vector<NodeId> nodes = job.hasSelection() ? job.matches() : std::vector<NodeId>();
        job.json.member("emitter", attachSound(job.scene, nodes, added.sound).index);
    });

    Command& rendering = tool.command("render", "Mix what is heard into a stereo WAV file",
                                      {"scene-sound add town.glb --audio chime.wav --select sails | scene-sound render "
                                       "--camera overview -o town.wav"});
    listener.addTo(rendering);
    listener.addDurationTo(rendering);
    rendering.prepares([](Run&) { audio::ignoreSoundCards(); });
    rendering.produces(".wav", [&](Job& job) { render(job, listener); });

    std::optional<audio::Speaker> speaker;
    std::mutex oneAtATime;
    Command& playing = tool.command("play", "Send the same mix to the sound card",
                                    {"scene-sound play town.glb --camera overview --duration 0.5"});
    listener.addTo(playing);
    listener.addDurationTo(playing);
    playing.prepares([&](Run&) { speaker.emplace(); });
    playing.reports([&](Job& job) {
        const std::scoped_lock lock(oneAtATime);
        speaker->play(soundtrack(job, listener));
    });

    return tool.run(argc, argv);
}
