#include "libscene/ops/boxlod/motion.h"

#include "libscene/base/parallel.h"
#include "libscene/query/accessor.h"
#include "libscene/query/animation.h"
#include "libscene/query/bounds.h"

#include <algorithm>
#include <bit>
#include <mutex>
#include <numbers>

namespace scene::boxlod {
namespace {

constexpr double radiansPerStep = 2 * std::numbers::pi / 180;
/// An arc of one step leaves its chord by less than this fraction of the chord's length.
constexpr double arcMargin = 0.005;
constexpr size_t stepsPerSplineKey = 16;
constexpr size_t evenSteps = 64;
/// Past this many moments the steps between keys grow, and the margin with them.
constexpr size_t enoughMoments = 2048;
constexpr size_t coarsest = 8;

bool reshapes(const Scene& scene, const Channel& channel) {
    return channel.node && channel.property <= Property::weights && !scene.nodes.removed(channel.node);
}

/// Which animations act on which nodes.
class Influence {
public:
    explicit Influence(const Pose& rest)
        : scene_(rest.scene()), order_(rest.order()), drivers_(scene_.nodes.size()), movers_(scene_.nodes.size()),
          contested_(scene_.animations.size()) {
        const std::vector<bool> moving = movingNodes(scene_);
        for (const AnimationId animation : scene_.animations.ids())
            for (const Channel& channel : scene_.animations[animation].channels)
                if (reshapes(scene_, channel))
                    claim(channel.node, animation);
        for (const NodeId node : order_.all())
            inherit(node, moving[node.index]);
        for (const AnimationId animation : scene_.animations.ids())
            for (const Channel& channel : scene_.animations[animation].channels)
                if (reshapes(scene_, channel))
                    movers_[channel.node.index] = channel.node;
        for (const NodeId node : order_.all())
            if (const SkinId skin = scene_.nodes.traits(node).skin)
                for (const NodeId joint : scene_.skins[skin].joints)
                    claim(node, drivers_[joint.index]);
    }

    bool movesWithin(NodeId node, NodeId root) const {
        if (scene_.nodes.traits(node).skin)
            return static_cast<bool>(drivers_[node.index]);
        const NodeId mover = movers_[node.index];
        return mover && order_.depth(mover) >= order_.depth(root);
    }

    /// Playing all at once covers each animation that has its nodes to itself.
    std::vector<AnimationId> playsNeeded() const {
        std::vector<AnimationId> plays{AnimationId()};
        for (const AnimationId animation : scene_.animations.ids())
            if (contested_[animation.index])
                plays.push_back(animation);
        return plays;
    }

private:
    void inherit(NodeId node, bool moving) {
        if (const NodeId parent = scene_.nodes.parent(node)) {
            claim(node, drivers_[parent.index]);
            movers_[node.index] = movers_[parent.index];
        }
        if (moving)
            movers_[node.index] = node;
    }

    void claim(NodeId node, AnimationId animation) {
        AnimationId& driver = drivers_[node.index];
        if (!driver)
            driver = animation;
        else if (animation && driver != animation)
            contested_[driver.index] = contested_[animation.index] = true;
    }

    const Scene& scene_;
    const Order& order_;
    std::vector<AnimationId> drivers_;
    /// The nearest node, at or above each, whose animation changes what that one draws.
    std::vector<NodeId> movers_;
    std::vector<bool> contested_;
};

/// When to look at one play.
struct Schedule {
    std::vector<double> times;
    /// For what happens in between, as a fraction of a swept box's diagonal.
    double margin = 0;
};

/// A power of two, so that channels with the same keys ask for the same moments.
size_t stepsBetween(const Scene& scene, const Curve& curve, bool rotation, double from, double to) {
    size_t steps = curve.interpolation == Interpolation::cubicSpline ? stepsPerSplineKey : 1;
    if (rotation && curve.interpolation != Interpolation::step) {
        const auto at = [&](double seconds) {
            const std::vector<double> value = sampleCurve(scene, curve, seconds, true);
            return Vec4(value[0], value[1], value[2], value[3]);
        };
        const double angle = 2 * std::acos(std::fmin(1.0, std::abs(glm::dot(at(from), at(to)))));
        steps = std::max(steps, static_cast<size_t>(std::ceil(angle / radiansPerStep)));
    }
    return std::bit_ceil(steps);
}

void addTimes(const Scene& scene, const Curve& curve, bool rotation, size_t coarseness, std::vector<double>& times) {
    const Array<float> keys = readFloats(scene, curve.times);
    for (size_t key = 0; key < keys.size(); ++key) {
        if (!std::isfinite(keys[key]))
            throw Error(At("/accessors/{}", curve.times.index), "a key time is not a finite number");
        times.push_back(keys[key]);
        if (key == 0)
            continue;
        if (curve.interpolation == Interpolation::step)
            times.push_back(std::nextafter(keys[key], keys[key - 1]));
        const size_t steps = stepsBetween(scene, curve, rotation, keys[key - 1], keys[key]) / coarseness;
        for (size_t step = 1; step < steps; ++step)
            times.push_back(glm::mix<double>(keys[key - 1], keys[key], static_cast<double>(step) / steps));
    }
}

Schedule scheduleOf(const Scene& scene, AnimationId play, size_t coarseness) {
    Schedule schedule;
    for (const AnimationId id : scene.animations.ids()) {
        const Animation& animation = scene.animations[id];
        for (const Channel& channel : animation.channels) {
            if ((play && play != id) || !reshapes(scene, channel))
                continue;
            const Curve& curve = animation.curves[channel.curve];
            const bool rotation = channel.property == Property::rotation;
            addTimes(scene, curve, rotation, coarseness, schedule.times);
            if (rotation || channel.property == Property::scale || curve.interpolation == Interpolation::cubicSpline)
                schedule.margin = arcMargin * coarseness;
        }
    }
    if (schedule.margin > 0) {
        const double end = duration(scene, play);
        for (size_t step = 0; step < evenSteps; ++step)
            schedule.times.push_back(end * step / evenSteps);
    }
    std::sort(schedule.times.begin(), schedule.times.end());
    schedule.times.erase(std::unique(schedule.times.begin(), schedule.times.end()), schedule.times.end());
    return schedule;
}

Schedule scheduleOf(const Scene& scene, AnimationId play) {
    Schedule schedule = scheduleOf(scene, play, 1);
    for (size_t coarseness = 2; schedule.times.size() > enoughMoments && coarseness <= coarsest; coarseness *= 2)
        schedule = scheduleOf(scene, play, coarseness);
    return schedule;
}

struct Mover {
    Leaf* leaf;
    NodeId root;
};

void addBoundsAt(const Pose& rest, const Moment& moment, std::span<const Mover> movers, std::span<Box> boxes) {
    const Pose pose(rest.scene(), moment);
    const Geometry geometry(pose);
    for (size_t index = 0; index < movers.size(); ++index) {
        // Levels hang under the object's parent, so they share its motion.
        const Mat4 aboveNow = pose.worldAbove(movers[index].root);
        const Mat4 aboveAtRest = rest.worldAbove(movers[index].root);
        if (std::isnormal(glm::determinant(aboveNow)))
            addBounds(boxes[index], drawnBy(geometry, *movers[index].leaf),
                      aboveNow == aboveAtRest ? Mat4(1) : aboveAtRest * glm::inverse(aboveNow));
    }
}

void sweep(const Pose& rest, AnimationId play, std::span<const Mover> movers) {
    const Schedule schedule = scheduleOf(rest.scene(), play);
    std::vector<Box> swept(movers.size());
    std::mutex mutex;
    parallelRanges(schedule.times.size(), 32, [&](size_t begin, size_t end) {
        std::vector<Box> boxes(movers.size());
        for (size_t moment = begin; moment < end; ++moment)
            addBoundsAt(rest, {schedule.times[moment], play}, movers, boxes);
        const std::scoped_lock lock(mutex);
        for (size_t index = 0; index < movers.size(); ++index)
            swept[index].add(boxes[index]);
    });
    for (size_t index = 0; index < movers.size(); ++index) {
        if (const Box& box = swept[index]; !box.empty()) {
            const double margin = schedule.margin * glm::length(box.size());
            movers[index].leaf->bounds.add(Box{box.min - margin, box.max + margin});
        }
    }
}

} // namespace

void encloseMotion(const Pose& rest, std::span<Object> objects) {
    if (rest.scene().animations.empty())
        return;
    const Influence influence(rest);
    std::vector<Mover> movers;
    for (Object& object : objects) {
        for (Leaf& leaf : object.leaves) {
            if (influence.movesWithin(leaf.node, object.roots.front())) {
                leaf.animated = true;
                movers.push_back({&leaf, object.roots.front()});
            }
        }
    }
    if (!movers.empty())
        for (const AnimationId play : influence.playsNeeded())
            sweep(rest, play, movers);
}

} // namespace scene::boxlod
