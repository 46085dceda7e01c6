#pragma once

#include "tools/scene-render-offscreen/frames.h"

#include <set>

namespace scene::cli {

/// What one scene's frames drew. Counts add up over the frames; the camera and the depth range are the first one's.
class FrameReport {
public:
    /// `scene` must outlive this.
    FrameReport(const Scene& scene, Pass pass) : scene_(scene), pass_(pass) {}

    void add(const Frame& frame);

    size_t frames() const { return frames_; }
    size_t blankFrames() const { return blankFrames_; }
    const DrawStats& totals() const { return totals_; }

    std::string text() const;
    void write(JsonWriter& json) const;

private:
    void writeIds(JsonWriter& json) const;

    const Scene& scene_;
    Pass pass_;
    size_t frames_ = 0;
    size_t blankFrames_ = 0;
    DrawStats totals_;
    View view_;
    Vec2 depthRange_{0};
    std::set<NodeId> nodes_;
};

} // namespace scene::cli
