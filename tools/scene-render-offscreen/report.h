#pragma once

#include "tools/scene-render-offscreen/frames.h"

#include <set>

namespace scene::cli {

/// What one scene's frames drew. Counts add up over the frames; the camera is the first one's.
class FrameReport {
public:
    /// `scene` must outlive this.
    FrameReport(const Scene& scene, Pass pass) : scene_(scene), pass_(pass) {}

    void add(const Frame& frame);

    size_t frames() const { return depthRanges_.size(); }
    size_t blankFrames() const { return blankFrames_; }
    const DrawStats& totals() const { return totals_; }

    std::string text() const;
    void write(JsonWriter& json) const;

private:
    void writeIds(JsonWriter& json) const;

    const Scene& scene_;
    Pass pass_;
    size_t blankFrames_ = 0;
    DrawStats totals_;
    View view_;
    /// One for each frame.
    std::vector<Vec2> depthRanges_;
    std::set<NodeId> nodes_;
};

} // namespace scene::cli
