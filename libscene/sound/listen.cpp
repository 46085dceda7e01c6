#include "libscene/sound/listen.h"

#include "libscene/render/camera.h"
#include "libscene/sound/gain.h"

#include <cmath>

namespace scene {
namespace {

View viewOf(const Pose& pose, const Microphone& microphone) {
    const Vec3& eye = microphone.position;
    return chooseView(pose, {.node = microphone.camera, .eye = eye, .target = eye + microphone.facing}, {});
}

double spatialGain(const Emitter& emitter, const Mat4& worldFromEmitter, const Vec3& listener) {
    const Vec3 axis = -worldFromEmitter[2];
    const Vec3 way = listener - Vec3(worldFromEmitter[3]);
    const double cosine = glm::dot(axis, way);
    const double sine = glm::length(glm::cross(axis, way));
    // A listener at the emitter itself is inside every cone.
    const double angle = cosine == 0 && sine == 0 ? 0 : std::atan2(sine, cosine);
    return distanceGain(emitter, glm::length(way)) * coneGain(emitter, angle);
}

} // namespace

std::vector<ActiveSound> activeSounds(const Pose& pose, const ListenOptions& options) {
    const Scene& scene = pose.scene();
    const View listener = viewOf(pose, options.microphone);
    std::vector<ActiveSound> active;

    const auto hear = [&](EmitterId id, NodeId node, const Mat4& world) {
        const Emitter& emitter = scene.emitters[id];
        checkEmitter(emitter);
        std::optional<Vec3> position;
        double gain = emitter.gain;
        if (emitter.type == EmitterType::positional) {
            position = transformPoint(listener.eyeFromWorld(), world[3]);
            gain *= spatialGain(emitter, world, listener.eye());
        }
        for (const SoundId soundId : emitter.sounds)
            if (const Sound& sound = scene.sounds[soundId]; sound.audio && (sound.autoplay || options.startAll))
                active.push_back({node, id, soundId, position, gain * sound.gain});
    };

    if (!options.branches && scene.stage)
        for (const EmitterId emitter : scene.stages[scene.stage].emitters)
            hear(emitter, NodeId(), Mat4(1));
    traverse(pose, options.branches.value_or(scene.nodes.roots().toVector()), options.display, [&](const Visit& visit) {
        for (const EmitterId emitter : scene.nodes.traits(visit.node).emitters)
            hear(emitter, visit.node, visit.world);
        return Directive::proceed;
    });
    return active;
}

} // namespace scene
