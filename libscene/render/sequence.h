#pragma once

#include "libscene/render/renderer.h"

#include <algorithm>
#include <set>

// From a scene and options to pictures: one still, a turntable, or the frames of an animation, from one or more sides.
namespace scene {

/// A view that was fitted to a subject. Kept, it shows a later version of the subject from the same place.
struct Framing {
    /// Around the subject in all frames, in the world.
    Box bounds;
    /// Before a turntable has turned.
    View view;
    /// The camera's options as text. The view holds only for equal ones.
    std::string options;
};

/// How far the subject has moved, grown or shrunk between two framings, as a fraction of its size, up to 1.
double departure(const Framing& before, const Framing& now);

struct SequenceOptions {
    /// Independent branches. By default, the whole stage.
    std::optional<std::vector<NodeId>> branches;
    CameraOptions camera;
    /// If there are any, all frames are drawn from each of these instead of `camera.side`.
    std::vector<Side> sides;
    /// Its `coverage` is ignored.
    Display display;
    /// Whether detail levels follow each picture's coverage, rather than `display.level`.
    bool levelsByCoverage = true;
    /// Of the first frame. Nothing for the rest pose.
    std::optional<Moment> start;
    /// The frames of one full turn, counter-clockwise about the camera's up direction, and those of the animation.
    /// With both, the numbers must be equal.
    uint32_t turntable = 0;
    uint32_t frames = 0;
    /// By default the frames span the rest of the animation, and a turn takes four seconds.
    std::optional<double> framesPerSecond;
    RenderOptions render;
    ImageDecoder decodeImage;

    /// Zero for a still.
    uint32_t frameCount() const { return std::max(turntable, frames); }
};

/// For pictures that will be compared with references, or become them.
struct References {
    /// The framing that the reference keeps for a `SequenceFrame::side`, if any. It is used instead of fitting the
    /// view.
    std::function<std::optional<Framing>(const std::string& side)> keptFraming;
    /// The `departure` from it that still passes.
    double threshold = 0;
};

struct SequenceFrame {
    Picture picture;
    /// The side's name, if there are several.
    std::string side;
    /// Its place in a turntable or an animation.
    std::optional<size_t> number;
    /// What tells it from the others, for people. Empty for a lone still.
    std::string label;
    /// With `References`: the one that fits the scene as it is now, unless the camera leaves nothing to fit.
    std::optional<Framing> framing;
};

struct SequenceReport {
    size_t frames = 0;
    size_t blankFrames = 0;
    /// Zero for stills.
    double secondsPerFrame = 0;
    /// Of the first frame.
    View view;
    /// Added up over the frames.
    DrawStats stats;
    /// As in `Rendering`: one for each frame, and those of any frame.
    std::vector<Vec2> depthRanges;
    std::set<NodeId> nodes;
    /// Among them, what the pictures do not show as specified.
    Notes notes;
};

/// Throws Error, naming the options, if they contradict each other.
void checkOptions(const SequenceOptions& options);

/// Calls `take` with each frame, in order. One framing holds the subject throughout a side's frames, and only a scene's
/// own camera moves. Throws as `chooseView` and `Renderer::draw`, and if there is nothing to play. Throws CheckFailed
/// if every frame is blank, or if there are `references` and the pictures lack textures.
SequenceReport drawSequence(const Scene& scene, const SequenceOptions& options,
                            const std::function<void(SequenceFrame)>& take,
                            const std::optional<References>& references = {});

} // namespace scene
