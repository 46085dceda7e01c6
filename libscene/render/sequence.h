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

/// A view that was fitted to a subject. Kept, it shows a later version of the subject from the same place.
struct Framing {
    /// Around the subject at all cues, in the world.
    Box bounds;
    /// Before any turn.
    View view;
    /// The camera's options as text. The view holds only for equal ones.
    std::string options;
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
    /// To use instead of fitting the view, if it was made for the same `camera`.
    std::optional<Framing> framing;
};

/// The framing that fits the subject as it is. Nothing if the camera's options leave nothing to fit. Throws as
/// `aimedView` does.
std::optional<Framing> fittedFraming(const Scene& scene, const Sequence& sequence);

/// How far the subject has moved, grown or shrunk between two framings, as a share of its size, up to 1.
double departure(const Framing& before, const Framing& now);

/// `count` cues from `start`, each `secondsApart` later if that is not zero, and making one full turn if `turning`.
std::vector<Cue> evenCues(size_t count, const std::optional<Moment>& start, double secondsApart, bool turning);

/// Calls `take` with each cue's picture, in order. One framing holds the subject throughout, and only a scene's own
/// camera moves. Geometry is prepared again only when the moment changes. Throws as `chooseView` and `Renderer::draw`.
void drawSequence(const Scene& scene, const Sequence& sequence, Renderer& renderer,
                  const std::function<void(Rendering, const View&)>& take);

} // namespace scene
