#include "libscene/sound/attach.h"

#include "libscene/edit/build.h"
#include "libscene/edit/unshare.h"
#include "libscene/sound/gain.h"

namespace scene {
namespace {

AudioId storeAudio(Scene& scene, const NewSound& sound) {
    for (const AudioId id : scene.audio.ids())
        if (!scene.audio.removed(id) && scene.audio[id].view && asText(bytesOf(scene, id)) == asText(sound.audio))
            return id;
    return scene.audio.add({.name = sound.name, .mimeType = sound.mimeType, .view = addView(scene, sound.audio)});
}

EmitterId addEmitter(Scene& scene, const NewSound& sound) {
    Emitter emitter = sound.emitter;
    emitter.name = sound.name;
    emitter.sounds = {scene.sounds.add(
        {.name = sound.name, .audio = storeAudio(scene, sound), .loop = sound.loop, .autoplay = true})};
    return scene.emitters.add(std::move(emitter));
}

} // namespace

EmitterId attachSound(Scene& scene, std::span<const NodeId> nodes, const NewSound& sound) {
    checkEmitter(sound.emitter);
    unshare(scene, nodes);
    const EmitterId emitter = addEmitter(scene, sound);
    if (!nodes.empty()) {
        for (const NodeId node : nodes)
            scene.nodes.editTraits(node).emitters.push_back(emitter);
    } else if (sound.emitter.type == EmitterType::global && scene.stage) {
        scene.stages.edit(scene.stage).emitters.push_back(emitter);
    } else {
        const NodeId root = scene.nodes.add(sound.name);
        scene.nodes.link(root, NodeId());
        scene.nodes.editTraits(root).emitters.push_back(emitter);
    }
    return emitter;
}

} // namespace scene
