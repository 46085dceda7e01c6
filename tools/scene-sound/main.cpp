#include "formats/audio/device.h"
#include "tools/common/text.h"
#include "tools/scene-sound/arguments.h"

#include <mutex>

using namespace scene;
using namespace scene::cli;

namespace {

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
    const auto sounds = audio::playingSounds(job.scene, listener.display.moment(job.scene), listener.resolve(job));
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
