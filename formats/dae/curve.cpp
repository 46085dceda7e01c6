#include "formats/dae/curve.h"

#include "formats/conventions/bezier.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace scene::dae {
namespace {

constexpr double mostRepeatedKeys = 1e6;

template <class Enum>
Enum wordAmong(std::string_view word, std::initializer_list<std::string_view> words, Enum otherwise) {
    const auto found = std::ranges::find(words, toLower(word));
    return found == words.end() ? otherwise : static_cast<Enum>(found - words.begin());
}

} // namespace

Curve::Curve(const Document& document, Element sampler)
    : times_(document.numberSource(inputOf(sampler, "INPUT")).values),
      values_(document.numberSource(inputOf(sampler, "OUTPUT"))) {
    times_.resize(std::min(times_.size(), values_.size()));
    const auto finite = [](double number) { return std::isfinite(number); };
    if (!std::ranges::all_of(times_, finite) || !std::ranges::all_of(values_.values, finite) ||
        !std::ranges::is_sorted(times_))
        throw document.error(sampler, "the keys of '{}' are not finite, or out of order", nameOf(sampler));
    readSegments(document, sampler);

    // Version 1.4 has these only in Maya's profile.
    const auto beyond = [&](const char* attribute, const char* extra) {
        const std::string_view word = sampler.attribute(attribute)
                                          ? attributeOf(sampler, attribute)
                                          : textOf(extraOf(document.sourceOf(inputOf(sampler, "INPUT")), extra));
        return wordAmong(word == "LINEAR" ? "gradient" : word,
                         {"constant", "gradient", "cycle", "cycle_relative", "oscillate"}, Extrapolation::constant);
    };
    if (times_.size() > 1 && times_.front() < times_.back()) {
        before_ = beyond("pre_behavior", "pre_infinity");
        after_ = beyond("post_behavior", "post_infinity");
    }
    if (before_ != Extrapolation::constant || after_ != Extrapolation::constant)
        steps_ = straight_ = false;
}

void Curve::readSegments(const Document& document, Element sampler) {
    const Source<std::string_view> names = document.nameSource(inputOf(sampler, "INTERPOLATION"));
    inTangents_ = document.numberSource(inputOf(sampler, "IN_TANGENT"));
    outTangents_ = document.numberSource(inputOf(sampler, "OUT_TANGENT"));
    const bool tangents = std::min(inTangents_.size(), outTangents_.size()) >= times_.size() &&
                          std::min(inTangents_.width, outTangents_.width) >= width();
    for (size_t key = 0; key + 1 < times_.size(); ++key) {
        Segment segment = wordAmong(names.size() > 0 ? *names[std::min(key, names.size() - 1)] : "",
                                    {"step", "linear", "bezier", "hermite", "cardinal", "bspline"}, Segment::linear);
        if (segment == Segment::cardinal && tangents)
            segment = Segment::hermite;
        if ((segment == Segment::bezier || segment == Segment::hermite) && !tangents)
            segment = Segment::linear;
        segments_.push_back(segment);
        steps_ = steps_ && segment == Segment::step;
        straight_ = straight_ && segment <= Segment::linear;
    }
}

/// Keys just past the ends mirror those within.
double Curve::valueOf(ptrdiff_t key, size_t component) const {
    const ptrdiff_t end = std::clamp<ptrdiff_t>(key, 0, std::ssize(times_) - 1);
    return key == end ? values_[key][component] : 2 * values_[end][component] - values_[2 * end - key][component];
}

/// The Bezier control point after `key`, or the one before the next key. Tangents state a time and a value, or in
/// older files only a value.
Vec2 Curve::handle(size_t key, size_t component, bool incoming) const {
    const auto own = static_cast<ptrdiff_t>(key + (incoming ? 1 : 0));
    const double toward = incoming ? -1.0 / 3 : 1.0 / 3;
    const Vec2 point(times_[own], valueOf(own, component));
    Vec2 tangent(times_[key + 1] - times_[key], (valueOf(own + 1, component) - valueOf(own - 1, component)) / 2);
    Vec2 control = point + toward * tangent;
    if (segments_[key] != Segment::cardinal) {
        const Source<double>& stated = incoming ? inTangents_ : outTangents_;
        const bool timed = stated.width >= 2 * width();
        tangent = timed ? Vec2(stated[own][2 * component], stated[own][2 * component + 1])
                        : Vec2(segments_[key] == Segment::bezier ? control.x : tangent.x, stated[own][component]);
        control = segments_[key] == Segment::bezier ? tangent : point + toward * tangent;
    }
    // A handle that reaches past its segment is shortened, and keeps its slope.
    const double reach = (control.x - point.x) / (3 * toward * (times_[key + 1] - times_[key]));
    return reach > 1 ? point + (control - point) / reach : Vec2(reach < 0 ? point.x : control.x, control.y);
}

double Curve::between(size_t key, size_t component, double time) const {
    const Vec2 from(times_[key], values_[key][component]);
    const Vec2 to(times_[key + 1], values_[key + 1][component]);
    const double share = (time - from.x) / (to.x - from.x);
    if (segments_[key] == Segment::bSpline) {
        const auto first = static_cast<ptrdiff_t>(key);
        return bezier((valueOf(first - 1, component) + 4 * from.y + to.y) / 6, (2 * from.y + to.y) / 3,
                      (from.y + 2 * to.y) / 3, (from.y + 4 * to.y + valueOf(first + 2, component)) / 6, share);
    }
    if (segments_[key] == Segment::step || share == 0)
        return from.y;
    if (segments_[key] == Segment::linear)
        return from.y + (to.y - from.y) * share;
    return bezierAt({from, handle(key, component, false), handle(key, component, true), to}, time, 32);
}

void Curve::at(double time, std::span<double> into) const {
    const double first = times_.front();
    const double last = times_.back();
    const Extrapolation beyond = time < first ? before_ : time > last ? after_ : Extrapolation::constant;
    const double rounds = beyond >= Extrapolation::cycle ? std::floor((time - first) / (last - first)) : 0;
    double inside = std::clamp(time - rounds * (last - first), first, last);
    if (beyond == Extrapolation::oscillate && std::fmod(rounds, 2) != 0)
        inside = std::clamp(first + last - inside, first, last);
    const auto within = [&](double moment, size_t component) {
        const size_t key = std::upper_bound(times_.begin() + 1, times_.end(), moment) - times_.begin() - 1;
        return key + 1 == times_.size() ? values_[key][component] : between(key, component, moment);
    };
    for (size_t component = 0; component < std::min(into.size(), width()); ++component) {
        double value = within(inside, component);
        if (beyond == Extrapolation::cycleRelative)
            value += rounds * (values_[times_.size() - 1][component] - values_[0][component]);
        if (const double step = std::copysign((last - first) * 1e-5, inside - time); beyond == Extrapolation::gradient)
            value += (within(inside + step, component) - value) / step * (time - inside);
        into[component] = value;
    }
}

void Curve::addCorners(double start, double end, bool jumps, std::vector<double>& corners) const {
    const auto add = [&](double time) {
        if (time > start && time < end)
            corners.push_back(time);
    };
    const double length = times_.back() - times_.front();
    const double earlier =
        before_ >= Extrapolation::cycle ? std::max(0.0, std::ceil((times_.front() - start) / length)) : 0;
    const double later = after_ >= Extrapolation::cycle ? std::max(0.0, std::ceil((end - times_.back()) / length)) : 0;
    if ((earlier + later) * static_cast<double>(times_.size()) > mostRepeatedKeys)
        throw Error(Code::pastLimit, "an animation repeats past the limit of {} keys", mostRepeatedKeys);
    for (auto round = -static_cast<int>(earlier); round <= static_cast<int>(later); ++round) {
        const bool backwards = round % 2 != 0 && (round < 0 ? before_ : after_) == Extrapolation::oscillate;
        for (size_t key = 0; key < times_.size(); ++key) {
            const double time =
                (backwards ? times_.front() + times_.back() - times_[key] : times_[key]) + round * length;
            add(time);
            if (jumps && key > 0 && (segments_[key - 1] == Segment::step || times_[key - 1] == times_[key]))
                add(time - instantAt(time));
        }
    }
}

} // namespace scene::dae
