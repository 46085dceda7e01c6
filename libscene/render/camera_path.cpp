#include "libscene/render/camera_path.h"

#include "libscene/query/playback.h"

#include <algorithm>

namespace scene::render {
namespace {

/// The margin of a framed picture takes up what moves between this many steps.
constexpr size_t mostFramedSteps = 32;

/// A scene's geometry at the moment last asked for.
class Posed {
public:
    Posed(const Scene& scene, const CameraPath& path) : playback_(scene), path_(path) {}

    const Geometry& at(const Step& step) {
        const std::optional<double> seconds = step.moment ? std::optional(step.moment->seconds) : std::nullopt;
        const AnimationId animation = step.moment ? step.moment->animation : AnimationId();
        if (!geometry_ || seconds != seconds_ || animation != animation_) {
            geometry_.reset();
            pose_ = std::make_unique<Pose>(playback_.at(step.moment), step.moment);
            geometry_ = std::make_unique<Geometry>(*pose_, Detail::shading);
            geometry_->prepare(path_.branches);
            seconds_ = seconds;
            animation_ = animation;
        }
        return *geometry_;
    }

    /// The box around what the steps show, each in the space that `spaceFromWorld` gives for it.
    Box bounds(const std::function<Mat4(const Step&)>& spaceFromWorld) {
        const size_t count = std::min(path_.steps.size(), mostFramedSteps);
        Box box;
        for (size_t index = 0; index < count; ++index) {
            const Step& step = path_.steps[index * path_.steps.size() / count];
            box.add(subjectOf(at(step), path_.branches, path_.display)(spaceFromWorld(step)));
        }
        return box;
    }

private:
    Playback playback_;
    const CameraPath& path_;
    std::optional<double> seconds_;
    AnimationId animation_;
    std::unique_ptr<Pose> pose_;
    std::unique_ptr<Geometry> geometry_;
};

struct Turntable {
    Turntable(const CameraOptions& camera, const Box& bounds)
        : pivot(camera.target.value_or(bounds.empty() ? Vec3(0) : bounds.center())),
          axis(camera.up.value_or(Vec3(0, 1, 0))) {}

    Vec3 pivot;
    Vec3 axis;

    Mat4 turned(double angle) const {
        if (angle == 0)
            return Mat4(1);
        const Trs turn{pivot, Quat(std::cos(angle / 2), glm::normalize(axis) * std::sin(angle / 2))};
        return turn.matrix() * translationMatrix(-pivot);
    }
};

std::string textOf(const CameraOptions& camera) {
    std::string text = fmt::format("{}x{} side {} ortho {} fov {}", camera.size.width, camera.size.height,
                                   static_cast<int>(camera.side), camera.orthographic, camera.fov.value_or(0));
    for (const std::optional<Vec3>& vector : {camera.eye, camera.target, camera.up})
        text += vector ? fmt::format(" {},{},{}", vector->x, vector->y, vector->z) : " -";
    return text;
}

Box worldBounds(Posed& posed) {
    return posed.bounds([](const Step&) { return Mat4(1); });
}

View fittedView(Posed& posed, const CameraOptions& camera, const Turntable& table) {
    return aimedView(camera, [&](const Mat4& spaceFromWorld) {
        return posed.bounds([&](const Step& step) { return spaceFromWorld * table.turned(step.angle); });
    });
}

} // namespace

std::optional<Framing> fittedFraming(const Scene& scene, const CameraPath& path) {
    const CameraOptions& camera = path.camera;
    if (camera.node || (camera.eye && camera.target && (camera.fov || !camera.orthographic)))
        return std::nullopt;
    Posed posed(scene, path);
    const Box bounds = worldBounds(posed);
    return Framing{bounds, fittedView(posed, camera, {camera, bounds}), textOf(camera)};
}

void drawPath(const Scene& scene, const CameraPath& path, Renderer& renderer,
              const std::function<void(Rendering, const View&)>& take) {
    Posed posed(scene, path);
    const bool still = path.steps.size() == 1 && path.steps.front().angle == 0;
    const Box whole = still ? Box() : worldBounds(posed);
    Turntable table(path.camera, whole);
    std::optional<View> framed;
    if (const std::optional<Framing>& kept = path.framing; kept && kept->options == textOf(path.camera)) {
        table = {path.camera, kept->bounds};
        framed = {kept->view.worldFromEye, path.camera.size, path.camera.orthographic, kept->view.halfExtent};
    }

    for (const Step& step : path.steps) {
        if (path.camera.node)
            framed = viewOfCamera(posed.at(step).pose(), path.camera);
        else if (!framed)
            framed = fittedView(posed, path.camera, table);
        Shot shot{posed.at(step), path.branches, path.display, *framed};
        shot.view.worldFromEye = table.turned(-step.angle) * shot.view.worldFromEye;
        shot.display.coverage = path.levelsByCoverage ? coverageIn(shot.view, shot.geometry) : nullptr;
        if (!whole.empty())
            shot.groundHeight = whole.min.y;
        take(renderer.draw(shot), shot.view);
    }
}

} // namespace scene::render
