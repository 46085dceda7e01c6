#include "libscene/render/sequence.h"

#include "libscene/query/playback.h"

#include <algorithm>

namespace scene {
namespace {

/// The margin of a framed picture takes up what moves between this many cues.
constexpr size_t mostFramedCues = 32;

/// A scene's geometry at the moment last asked for.
class Posed {
public:
    Posed(const Scene& scene, const Sequence& sequence) : playback_(scene), sequence_(sequence) {}

    const Geometry& at(const Cue& cue) {
        const std::optional<double> seconds = cue.moment ? std::optional(cue.moment->seconds) : std::nullopt;
        const AnimationId animation = cue.moment ? cue.moment->animation : AnimationId();
        if (!geometry_ || seconds != seconds_ || animation != animation_) {
            geometry_.reset();
            pose_ = std::make_unique<Pose>(playback_.at(cue.moment), cue.moment);
            geometry_ = std::make_unique<Geometry>(*pose_, Detail::shading);
            geometry_->prepare(sequence_.branches);
            seconds_ = seconds;
            animation_ = animation;
        }
        return *geometry_;
    }

    /// The box around what the cues show, each in the space that `spaceFromWorld` gives for it.
    Box bounds(const std::function<Mat4(const Cue&)>& spaceFromWorld) {
        const size_t count = std::min(sequence_.cues.size(), mostFramedCues);
        Box box;
        for (size_t index = 0; index < count; ++index) {
            const Cue& cue = sequence_.cues[index * sequence_.cues.size() / count];
            box.add(subjectOf(at(cue), sequence_.branches, sequence_.display)(spaceFromWorld(cue)));
        }
        return box;
    }

private:
    Playback playback_;
    const Sequence& sequence_;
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
    return posed.bounds([](const Cue&) { return Mat4(1); });
}

View fittedView(Posed& posed, const CameraOptions& camera, const Turntable& table) {
    return aimedView(camera, [&](const Mat4& spaceFromWorld) {
        return posed.bounds([&](const Cue& cue) { return spaceFromWorld * table.turned(cue.turn); });
    });
}

} // namespace

std::optional<Framing> fittedFraming(const Scene& scene, const Sequence& sequence) {
    const CameraOptions& camera = sequence.camera;
    if (camera.node || (camera.eye && camera.target && (camera.fov || !camera.orthographic)))
        return std::nullopt;
    Posed posed(scene, sequence);
    const Box bounds = worldBounds(posed);
    return Framing{bounds, fittedView(posed, camera, {camera, bounds}), textOf(camera)};
}

double departure(const Framing& before, const Framing& now) {
    const auto share = [](double length, double whole) { return length > 0 ? std::min(length / whole, 1.0) : 0; };
    const double corners =
        std::max(glm::distance(before.bounds.min, now.bounds.min), glm::distance(before.bounds.max, now.bounds.max));
    // A new part may lie within the old box, and yet outside the old picture.
    const double eye = before.options == now.options ? glm::distance(before.view.eye(), now.view.eye()) : 0;
    return std::max(share(corners, glm::length(before.bounds.size())),
                    share(eye, glm::distance(before.view.eye(), before.bounds.center())));
}

std::vector<Cue> evenCues(size_t count, const std::optional<Moment>& start, double secondsApart, bool turning) {
    std::vector<Cue> cues(count, {start});
    for (size_t index = 0; index < count; ++index) {
        const auto step = static_cast<double>(index);
        if (const Moment first = start.value_or(Moment()); secondsApart != 0)
            cues[index].moment = {first.seconds + step * secondsApart, first.animation};
        if (turning)
            cues[index].turn = 2 * std::numbers::pi * step / static_cast<double>(count);
    }
    return cues;
}

void drawSequence(const Scene& scene, const Sequence& sequence, Renderer& renderer,
                  const std::function<void(Rendering, const View&)>& take) {
    Posed posed(scene, sequence);
    const bool still = sequence.cues.size() == 1 && sequence.cues.front().turn == 0;
    const Box whole = still ? Box() : worldBounds(posed);
    Turntable table(sequence.camera, whole);
    std::optional<View> framed;
    if (const std::optional<Framing>& kept = sequence.framing; kept && kept->options == textOf(sequence.camera)) {
        table = {sequence.camera, kept->bounds};
        framed = {kept->view.worldFromEye, sequence.camera.size, sequence.camera.orthographic, kept->view.halfExtent};
    }

    for (const Cue& cue : sequence.cues) {
        if (sequence.camera.node)
            framed = viewOfCamera(posed.at(cue).pose(), sequence.camera);
        else if (!framed)
            framed = fittedView(posed, sequence.camera, table);
        Shot shot{posed.at(cue), sequence.branches, sequence.display, *framed};
        shot.view.worldFromEye = table.turned(-cue.turn) * shot.view.worldFromEye;
        shot.display.coverage = sequence.levelsByCoverage ? coverageIn(shot.view, shot.geometry) : nullptr;
        if (!whole.empty())
            shot.groundHeight = whole.min.y;
        take(renderer.draw(shot), shot.view);
    }
}

} // namespace scene
