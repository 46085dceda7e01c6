#pragma once

#include "libscene/query/lookup.h"
#include "libscene/render/camera.h"
#include "tools/common/tool.h"

// The options that say from where, when and in what detail a scene is seen. The same options give the same view in
// every tool. A typical use:
//
//     const Pose pose(job.scene, display.moment(job.scene));
//     const Geometry geometry(pose);
//     const View view = chooseView(pose, camera.resolve(job), subjectOf(geometry, branches, display.display()));
//     traverse(pose, display.display(view, geometry), visitor);
namespace scene::cli {

/// `--size --camera --eye --target --up --fov --view --ortho`.
struct CameraArguments {
    /// This must outlive `command`'s run.
    void addTo(Command& command);
    /// Whether any option but `--size` was given.
    bool given() const;
    /// With `--camera` looked up. Throws Error if it is not there, or if the options contradict each other.
    CameraOptions resolve(const Job& job) const;

    CameraOptions options;
    std::string cameraName;
    /// Each `--view`, in order. `resolve` takes the last.
    std::vector<Side> sides;
};

/// `--mask --lod --time --animation`.
struct DisplayArguments {
    /// This must outlive `command`'s run.
    void addTo(Command& command);
    /// Nothing for the rest pose. Throws Error if the scene lacks the named animation.
    std::optional<Moment> moment(const Scene& scene) const;
    /// At the level that `--lod` names, or else the finest.
    Display display() const;
    /// At the level that `--lod` names, or else by coverage in `view`.
    Display display(const View& view, const Geometry& geometry) const;

    uint32_t mask = 0;
    std::optional<uint32_t> level;
    std::optional<double> seconds;
    std::string animation;
};

/// `WxH`, or one number for a square.
PixelSize parseSize(std::string_view text);

} // namespace scene::cli
