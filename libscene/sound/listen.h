#pragma once

#include "libscene/query/traverse.h"

// The sound action: what is heard from one place.
namespace scene {

struct Microphone {
    /// A node with a camera, which then gives the place and the direction.
    NodeId camera;
    Vec3 position{0};
    /// The listener stands upright, with +Y up.
    Vec3 facing{0, 0, -1};
};

struct ListenOptions {
    Microphone microphone;
    Display display;
    /// Nothing for the whole stage, with the emitters that it has itself.
    std::optional<std::vector<NodeId>> branches;
    /// Also takes sounds that do not play by themselves, and would wait for an application to start them.
    bool startAll = false;
};

/// One sound of one emitter in one place.
struct ActiveSound {
    /// None for an emitter of the stage.
    NodeId node;
    EmitterId emitter;
    SoundId sound;
    /// In the listener's space: +X is to the right, +Y up and -Z ahead. Nothing for a global emitter.
    std::optional<Vec3> position;
    /// The sound's, the emitter's, the distance's and the cone's, multiplied.
    double gain = 1;
};

/// The sounds of the stage and then of each active node, in depth-first order. Sounds without audio are left out.
/// Throws what `checkEmitter` throws.
std::vector<ActiveSound> activeSounds(const Pose& pose, const ListenOptions& options);

} // namespace scene
