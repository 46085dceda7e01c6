#pragma once

#include "libscene/core/scene.h"

namespace scene {

struct NewSound {
    std::string name;
    /// A whole sound file, which is stored as it is.
    Bytes audio;
    std::string mimeType;
    bool loop = false;
    /// Its name and sounds are filled in.
    Emitter emitter;
};

/// Adds one emitter that plays `sound` from the start, and gives it to each of `nodes`, beside those they have. With no
/// nodes, a global emitter goes on the stage, and a positional one on a new root at the origin. Audio that the scene
/// holds already is not stored again. Throws what `checkEmitter` throws.
EmitterId attachSound(Scene& scene, std::span<const NodeId> nodes, const NewSound& sound);

} // namespace scene
