#include "formats/dae/motion.h"

#include "formats/conventions/axes.h"
#include "formats/conventions/place.h"
#include "libscene/edit/affine.h"
#include "libscene/edit/placer.h"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <array>
#include <utility>

namespace scene::dae {
namespace {

/// How far straight keys may stray from a curve: in radians, or as a share of a scale, a weight or the way travelled.
constexpr double tolerance = 2.5e-4;
/// What following its curves may add to the keys of one node.
constexpr size_t mostAddedKeys = 1'000'000;
/// Where a segment is compared with its curve. No whole number of turns hides from irrational shares.
constexpr std::array probes{0.5, 0.2113248654, 0.7886751346};

bool steps(std::span<const Track> tracks) {
    return std::ranges::all_of(tracks, [](const Track& track) { return track.curve->steps(); });
}

/// The clip's ends, and the times between them at which a track may turn a corner.
std::vector<double> cornersOf(std::span<const Track> tracks, const Clip& clip) {
    std::vector<double> times{clip.start, clip.end};
    for (const Track& track : tracks)
        track.curve->addCorners(clip.start, clip.end, !steps(tracks), times);
    std::ranges::sort(times);
    times.erase(std::unique(times.begin(), times.end()), times.end());
    return times;
}

/// Halves the segments between `times` until `fits(from, to, share, value)` holds at the probes of each. Returns the
/// value at each time.
template <class At, class Fits>
auto follow(std::vector<double>& times, bool straight, const At& at, const Fits& fits) {
    using Value = decltype(at(0.0));
    const std::vector<double> corners = std::exchange(times, {times.front()});
    std::vector<Value> values{at(times.front())};
    std::vector<std::pair<double, Value>> ahead;
    for (const double corner : std::span(corners).subspan(1)) {
        for (ahead.emplace_back(corner, at(corner)); !ahead.empty();) {
            const double start = times.back();
            const double length = ahead.back().first - start;
            const auto near = [&](double share) {
                return fits(values.back(), ahead.back().second, share, at(start + share * length));
            };
            if (straight && length > 1.5 * instantAt(ahead.back().first) && !std::ranges::all_of(probes, near)) {
                ahead.emplace_back(start + length / 2, at(start + length / 2));
                continue;
            }
            times.push_back(ahead.back().first);
            values.push_back(std::move(ahead.back().second));
            ahead.pop_back();
            if (times.size() > 8 * corners.size() + mostAddedKeys)
                throw Error(Code::pastLimit, "following an animation's curves takes more than the limit of {} keys",
                            mostAddedKeys);
        }
    }
    return values;
}

void countFromOrigin(std::vector<double>& times, const Clip& clip) {
    for (double& time : times)
        time -= clip.origin;
}

bool sameAxes(const Mat4& one, const Mat4& other, double share) {
    const auto same = [&](int axis) {
        return glm::distance(one[axis], other[axis]) <=
               share * std::max(glm::length(other[axis]), 1e-2 * glm::length(other[0] + other[1] + other[2]));
    };
    return same(0) && same(1) && same(2);
}

Mat4 matrixFor(const Motion::Pose& pose) {
    return pose.outer.matrix() * glm::mat4_cast(pose.inner);
}

bool fitsPose(const Motion::Pose& from, const Motion::Pose& to, double share, const Motion::Pose& exact, double slack) {
    // Near half a turn, rounding would decide which way round it goes.
    if (std::abs(glm::dot(from.outer.rotation, to.outer.rotation)) < 0.1)
        return false;
    const Mat4 straight = matrixFor(
        {{glm::mix(from.outer.translation, to.outer.translation, share),
          glm::slerp(from.outer.rotation, to.outer.rotation, share), glm::mix(from.outer.scale, to.outer.scale, share)},
         glm::normalize(glm::slerp(from.inner, to.inner, share))});
    return glm::distance(Vec3(straight[3]), exact.outer.translation) <= slack &&
           sameAxes(straight, matrixFor(exact), tolerance);
}

/// A first look at a transform in all clips.
struct Survey {
    Survey(const Stack& stack, std::span<const Clip> clips) {
        add(stack.atRest());
        const Box rest = std::exchange(path, {});
        for (const Clip& clip : clips) {
            const std::vector<Track> tracks = stack.tracksIn(clip);
            const std::vector<double> times = tracks.empty() ? std::vector<double>() : cornersOf(tracks, clip);
            for (size_t key = 0; key < times.size(); ++key) {
                add(stack.at(clip, times[key]));
                if (key > 0)
                    add(stack.at(clip, glm::mix(times[key - 1], times[key], probes[1])));
            }
        }
        still = path.empty() || (path.min == rest.min && path.max == rest.max);
        path = path.empty() ? rest : path;
    }

    void add(const Mat4& matrix) {
        if (!isAffine(matrix))
            throw Error("an animated transform is not finite");
        path.add(Vec3(matrix[3]));
        // Keys are often written with only four digits.
        sheared = sheared || (hasShear(matrix) && !sameAxes(Transform(matrix).trs().matrix(), matrix, 2e-3));
    }

    /// Where the keys put its origin, and whether that is always where it rests.
    Box path;
    bool still = true;
    bool sheared = false;
};

bool differ(const Trs& one, const Trs& other, Property property) {
    if (property == Property::rotation)
        return std::min(glm::length(one.rotation - other.rotation), glm::length(one.rotation + other.rotation)) > 1e-7;
    if (property == Property::scale)
        return glm::distance(one.scale, other.scale) > 1e-7 * glm::length(other.scale);
    return glm::distance(one.translation, other.translation) > 1e-8;
}

} // namespace

Motion::Motion(Stack stack, std::span<const Clip> clips) {
    Survey survey(stack, clips);
    if (std::max(glm::length(survey.path.min), glm::length(survey.path.max)) > farFromOrigin) {
        after_ = stack.takeStillEnd(clips);
        survey = Survey(stack, clips);
        if (!survey.still)
            before_ = offsetFor(survey.path);
    }
    sheared_ = survey.sheared;
    rest_ = poseOf(stack.atRest());
    const double way = glm::length(survey.path.size());
    const double slack = std::clamp(tolerance * way, 1e-7, std::max(1e-3, 1e-6 * way));
    for (const Clip& clip : clips) {
        Keys& keys = keys_.emplace_back();
        const std::vector<Track> tracks = stack.tracksIn(clip);
        if (tracks.empty())
            continue;
        keys.interpolation = steps(tracks) ? Interpolation::step : Interpolation::linear;
        keys.times = cornersOf(tracks, clip);
        keys.poses = follow(
            keys.times, !steps(tracks), [&](double time) { return poseOf(stack.at(clip, time)); },
            [&](const Pose& from, const Pose& to, double share, const Pose& exact) {
                return fitsPose(from, to, share, exact, slack);
            });
        countFromOrigin(keys.times, clip);
    }
}

Motion::Pose Motion::poseOf(const Mat4& matrix) const {
    const std::vector<Trs> factors = sheared_ ? shearFreeFactors(matrix) : std::vector<Trs>();
    Pose pose{sheared_ ? factors.front() : Transform(matrix).trs()};
    pose.outer.translation -= before_;
    if (factors.size() > 1)
        pose.inner = factors.back().rotation;
    return pose;
}

void Motion::addKeys(NodeId node, bool inner, std::span<KeyWriter> writers) const {
    const auto partOf = [&](const Pose& pose) { return inner ? Trs{.rotation = pose.inner} : pose.outer; };
    for (size_t clip = 0; clip < keys_.size(); ++clip) {
        std::vector<Trs> values(keys_[clip].poses.size());
        std::ranges::transform(keys_[clip].poses, values.begin(), partOf);
        bool moves = inner;
        for (const Property property : {Property::translation, Property::scale, Property::rotation}) {
            const bool needed =
                std::ranges::any_of(values, [&](const Trs& value) { return differ(value, partOf(rest_), property); });
            // A node that stays at rest has keys all the same, which give the clip its length.
            if (needed || (!moves && property == Property::rotation))
                writers[clip].add(node, property, keys_[clip].times, values, keys_[clip].interpolation);
            moves = moves || needed;
        }
    }
}

void Motion::place(Nodes& nodes, NodeId node, NodeId parent, std::span<KeyWriter> writers) const {
    const auto add = [&](const Trs& local, bool last) {
        const NodeId next = last ? node : addHelper(nodes);
        nodes.setLocal(next, Transform(local));
        nodes.link(next, parent);
        return parent = next;
    };
    const bool ends = after_ == Mat4(1);
    if (before_ != Vec3(0))
        add({.translation = before_}, false);
    addKeys(add(rest_.outer, ends && !sheared_), false, writers);
    if (sheared_)
        addKeys(add({.rotation = rest_.inner}, ends), true, writers);
    if (!ends)
        linkPlaced(nodes, node, parent, after_);
}

void animateWeights(NodeId node, const Weights& weights, const Clip& clip, KeyWriter& writer) {
    using Values = std::vector<double>;
    const std::span<const Track> tracks = clip.tracksOf(weights.source);
    if (tracks.empty())
        return;
    const auto at = [&](double time) {
        Values values = weights.rest;
        for (const Track& track : tracks)
            track.apply(time, values);
        return values;
    };
    const auto fits = [](const Values& from, const Values& to, double share, const Values& exact) {
        for (size_t index = 0; index < exact.size(); ++index)
            if (std::abs(glm::mix(from[index], to[index], share) - exact[index]) >
                tolerance * std::max(1.0, std::abs(exact[index])))
                return false;
        return true;
    };
    std::vector<double> times = cornersOf(tracks, clip);
    Values all;
    for (const Values& values : follow(times, !steps(tracks), at, fits))
        all.insert(all.end(), values.begin(), values.end());
    countFromOrigin(times, clip);
    writer.addWeights(node, times, all, steps(tracks) ? Interpolation::step : Interpolation::linear);
}

void animateVisibility(NodeId node, Element flag, const Clip& clip, KeyWriter& writer) {
    const std::span<const Track> tracks = clip.tracksOf(flag);
    if (tracks.empty())
        return;
    const auto at = [&](double time) {
        double value = 1;
        for (const Track& track : tracks)
            track.apply(time, std::span(&value, 1));
        return value > 0 ? 1.0 : 0.0;
    };
    std::vector<double> times = cornersOf(tracks, clip);
    const std::vector<double> shown =
        follow(times, !steps(tracks), at,
               [](double from, double /*to*/, double /*share*/, double exact) { return from == exact; });
    countFromOrigin(times, clip);
    writer.addVisibility(node, times, shown);
}

} // namespace scene::dae
