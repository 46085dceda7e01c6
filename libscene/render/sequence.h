#pragma once

#include "libscene/render/renderer.h"

// From a scene and a camera's options to pictures: one still, a turntable, or the frames of an animation.
namespace scene {

/// One picture of a sequence.
struct Cue {
    /// Nothing for the rest pose.
    std::optional<Moment> moment;
    /// Radians that the scene has turned, counter-clockwise about the camera's up direction through its target.
    double turn = 0;
};

struct Sequence {
    /// Independent branches.
    std::vector<NodeId> branches;
    CameraOptions camera;
    /// Its `coverage` is ignored.
    Display display;
    /// Whether detail levels follow each picture's coverage, rather than `display.level`.
    bool levelsByCoverage = true;
    std::vector<Cue> cues{Cue()};
};

/// `count` cues from `start`, each `secondsApart` later if that is not zero, and making one full turn if `turning`.
std::vector<Cue> evenCues(size_t count, const std::optional<Moment>& start, double secondsApart, bool turning);

/// Calls `take` with each cue's picture, in order. One framing holds the subject throughout, and only a scene's own
/// camera moves. Geometry is prepared again only when the moment changes. Throws as `chooseView` and `Renderer::draw`.
void drawSequence(const Scene& scene, const Sequence& sequence, Renderer& renderer,
                  const std::function<void(Rendering, const View&)>& take);

} // namespace scene
