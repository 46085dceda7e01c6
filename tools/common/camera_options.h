#pragma once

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

/// What `--view` calls each `Side`.
inline constexpr std::array<std::string_view, 7> sideNames{"front", "back",   "left",          "right",
                                                           "top",   "bottom", "three-quarters"};

/// The node that carries a camera: `name` is a camera's name or index, or a selector for the node or one above it.
/// Throws Error, listing the scene's cameras, if that is not exactly one.
NodeId findCamera(const Scene& scene, const std::string& name);

/// The position in `names` of `typed`, which is a name or else an index. Throws Error, listing the names, if there is
/// no such `noun`.
size_t findNamed(std::string_view noun, const std::string& typed, std::span<const std::string> names);

/// The same for a row of a table.
template <class T>
Id<T> findNamed(std::string_view noun, const std::string& typed, const Table<T>& table) {
    std::vector<std::string> names;
    for (const Id<T> id : table.ids())
        names.push_back(table[id].name);
    return Id<T>(findNamed(noun, typed, names));
}

} // namespace scene::cli
