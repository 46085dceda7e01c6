#pragma once

#include "libscene/render/sequence.h"

// The frames of a sequence that are drawn from one side, with one framing.
namespace scene::render {

/// What changes from frame to frame.
struct Step {
    /// Nothing for the rest pose.
    std::optional<Moment> moment;
    /// Radians that the turntable has turned.
    double angle = 0;
};

/// With the meanings of `SequenceOptions`.
struct CameraPath {
    std::vector<NodeId> branches;
    CameraOptions camera;
    Display display;
    bool levelsByCoverage = true;
    std::vector<Step> steps;
    /// To use instead of fitting the view, if it was made for the same `camera`.
    std::optional<Framing> framing;
};

/// The framing that fits the subject as it is. Nothing if the camera's options leave nothing to fit. Throws as
/// `aimedView` does.
std::optional<Framing> fittedFraming(const Scene& scene, const CameraPath& path);

/// Calls `take` with each step's picture, in order. Geometry is prepared again only when the moment changes.
void drawPath(const Scene& scene, const CameraPath& path, Renderer& renderer,
              const std::function<void(Rendering, const View&)>& take);

} // namespace scene::render
