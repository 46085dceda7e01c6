#include "tools/scene-sound/arguments.h"

#include "libscene/sound/gain.h"
#include "tools/common/shown_branches.h"
#include "tools/common/text.h"

namespace scene::cli {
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

size_t waitingSounds(const Scene& scene) {
    size_t count = 0;
    for (const SoundId id : scene.sounds.ids())
        count += scene.sounds[id].audio && !scene.sounds[id].autoplay ? 1 : 0;
    return count;
}

} // namespace

void SoundArguments::addTo(Command& command) {
    Emitter& emitter = sound.emitter;
    command.text("--audio", "FILE", file, "A WAV, Ogg or MP3 file, which is stored as it is").required().source();
    command.option("--gain", "FACTOR", emitter.gain, parseNumber, "Multiplies the amplitude (default 1)");
    command.flag("--loop", sound.loop, "Start again at the end");
    command.flag("--global", global, "Equally loud everywhere, like background music");

    const size_t firstPositional = command.options.size();
    command.choice("--distance-model", emitter.distanceModel, {"linear", "inverse", "exponential"},
                   "How the sound fades with distance (default inverse)");
    command.option("--ref-distance", "METRES", emitter.refDistance, parseNumber, "Where the fading starts (default 1)");
    command.option("--max-distance", "METRES", emitter.maxDistance, parseNumber, "Where it stops (default: nowhere)");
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

void SoundArguments::load() {
    Emitter& emitter = sound.emitter;
    checkEmitter(emitter);
    if (global && positional)
        throw Error("a --global sound has no distance model or cone");
    if ((emitter.distanceModel == DistanceModel::linear || emitter.maxDistance > 0) &&
        emitter.maxDistance <= emitter.refDistance)
        throw Error("give a --max-distance beyond the --ref-distance of {}", emitter.refDistance);
    emitter.type = global ? EmitterType::global : EmitterType::positional;

    try {
        sound.audio = readFile(file);
        audio::decode(sound.audio); // Finds damage now, and not when it is played.
    } catch (const Error& error) {
        throw error.within(file);
    }
    sound.name = Path(file).stem().string();
    sound.mimeType = mediaTypeOf(sound.audio);
    if (sound.mimeType != "audio/mpeg")
        warn(fmt::format("{}: stored as {}; other readers only promise to play MP3", file, sound.mimeType));
}

void ListenerArguments::addTo(Command& command) {
    command.option("--microphone", "X,Y,Z", microphone, parseVec3, "Where to listen (default 0,0,0)");
    command.option("--facing", "X,Y,Z", facing, parseDirection, "The direction that is ahead (default 0,0,-1)");
    command.text("--camera", "NAME", camera, "Listen from one of the scene's cameras: its name, index or node");
    command.flag("--start-all", startAll, "Also start the sounds that do not play by themselves");
    display.addTo(command);
}

void ListenerArguments::addDurationTo(Command& command) {
    command.option("--duration", "SECONDS", duration, parseDuration,
                   "How long to listen (default: until every sound and animation has played once)");
}

ListenOptions ListenerArguments::resolve(Job& job) const {
    if (!camera.empty() && (microphone || facing))
        throw Error("--camera cannot be combined with --microphone or --facing");
    ListenOptions options{.display = display.display(), .startAll = startAll};
    options.microphone.position = microphone.value_or(options.microphone.position);
    options.microphone.facing = facing.value_or(options.microphone.facing);
    if (!camera.empty())
        options.microphone.camera = findCamera(job.scene, camera);
    options.branches = shownBranches(job);
    if (const size_t waiting = waitingSounds(job.scene); waiting > 0 && !startAll)
        job.notes.add(Code::leftOut, "left out {} without autoplay; see --start-all", counted(waiting, "sound"));
    return options;
}

} // namespace scene::cli
