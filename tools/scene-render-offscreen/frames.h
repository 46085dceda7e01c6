#pragma once

#include "tools/scene-render-offscreen/framings.h"
#include "tools/scene-render-offscreen/settings.h"

namespace scene::cli {

/// One of the pictures that the options ask for.
struct Frame {
    Rendering rendering;
    View view;
    /// The side's name, if there are several.
    std::string side;
    /// Its place in a turntable or an animation.
    std::optional<size_t> number;
    /// What tells it from the others, for people. Empty for a lone still.
    std::string label;
    /// With `--compare`: those that fit the scene as it is now, whichever it was drawn with.
    Framings framings;
};

/// The framing that the reference keeps for the frames of one side, if any.
using KeptFraming = std::function<std::optional<Framing>(const std::string& side)>;

/// Reads the job's scene, and returns the files that it is made of.
std::vector<Path> readInput(Job& job);

/// How long each frame of a turntable or an animation lasts. Throws Error if there is nothing to play.
double secondsPerFrame(const Scene& scene, const RenderSettings& settings);

/// Draws the job's scene, calls `take` with each frame in order, and adds notes and reports to the job. Throws
/// CheckFailed if every frame is blank, or if a picture that is to be compared lacks textures.
void drawFrames(Job& job, const RenderSettings& settings, const KeptFraming& kept,
                const std::function<void(Frame)>& take);

} // namespace scene::cli
