#include "libscene/render/sequence.h"

namespace scene {
namespace {

/// The margin of a framed picture takes up what moves between this many cues.
constexpr size_t mostFramedCues = 32;

/// A scene's geometry at the moment last asked for.
class Posed {
public:
    Posed(const Scene& scene, const Sequence& sequence) : scene_(scene), sequence_(sequence) {}

    const Geometry& at(const Cue& cue) {
        const std::optional<double> seconds = cue.moment ? std::optional(cue.moment->seconds) : std::nullopt;
        const AnimationId animation = cue.moment ? cue.moment->animation : AnimationId();
        if (!geometry_ || seconds != seconds_ || animation != animation_) {
            geometry_.reset();
            pose_ = std::make_unique<Pose>(scene_, cue.moment);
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
    const Scene& scene_;
    const Sequence& sequence_;
    std::optional<double> seconds_;
    AnimationId animation_;
    std::unique_ptr<Pose> pose_;
    std::unique_ptr<Geometry> geometry_;
};

struct Turntable {
    Vec3 pivot;
    Vec3 axis;

    Mat4 turned(double angle) const {
        if (angle == 0)
            return Mat4(1);
        const Trs turn{pivot, Quat(std::cos(angle / 2), glm::normalize(axis) * std::sin(angle / 2))};
        return turn.matrix() * translationMatrix(-pivot);
    }
};

} // namespace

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
    const Box whole = still ? Box() : posed.bounds([](const Cue&) { return Mat4(1); });
    const Turntable table{sequence.camera.target.value_or(whole.empty() ? Vec3(0) : whole.center()),
                          sequence.camera.up.value_or(Vec3(0, 1, 0))};
    const Subject subject = [&](const Mat4& spaceFromWorld) {
        return posed.bounds([&](const Cue& cue) { return spaceFromWorld * table.turned(cue.turn); });
    };

    std::optional<View> framed;
    for (const Cue& cue : sequence.cues) {
        if (sequence.camera.node)
            framed = viewOfCamera(posed.at(cue).pose(), sequence.camera);
        else if (!framed)
            framed = aimedView(sequence.camera, subject);
        Shot shot{posed.at(cue), sequence.branches, sequence.display, *framed};
        shot.view.worldFromEye = table.turned(-cue.turn) * shot.view.worldFromEye;
        shot.display.coverage = sequence.levelsByCoverage ? coverageIn(shot.view, shot.geometry) : nullptr;
        if (!whole.empty())
            shot.groundHeight = whole.min.y;
        take(renderer.draw(shot), shot.view);
    }
}

} // namespace scene
