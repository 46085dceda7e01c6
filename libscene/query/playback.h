#pragma once

#include "libscene/query/pose.h"

#include <optional>

namespace scene {

/// Plays what KHR_animation_pointer drives outside the nodes, which are `Pose`'s: the numbers of materials, lights,
/// cameras and emitters, the gain of sounds, and the weights of meshes.
class Playback {
public:
    /// `scene` must outlive this, unchanged.
    explicit Playback(const Scene& scene) : scene_(scene) {}

    /// The scene itself if no such value is driven, and else a copy that holds until the next call. Throws as
    /// `sampleCurve` does.
    const Scene& at(const std::optional<Moment>& moment);

private:
    const Scene& scene_;
    std::optional<Scene> copy_;
    /// What the copy was last played with.
    AnimationId animation_;
};

} // namespace scene
