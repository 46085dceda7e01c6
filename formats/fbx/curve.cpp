#include "formats/fbx/curve.h"

#include "formats/conventions/bezier.h"
#include "libscene/base/error.h"
#include "libscene/base/math.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace scene::fbx {
namespace {

/// The bits of KeyAttrFlags.
enum Flag : uint32_t {
    constant = 0x2,
    cubic = 0x8,
    takesNext = 0x100,
    statedSlopes = 0x400,
    levelBesideEqual = 0x1000,
    neverOvershoots = 0x4000,
    outReach = 0x1000000,
    nextInReach = 0x2000000
};

/// In seconds: how long a jump takes. Floats tell such times apart for an hour.
constexpr double instant = 1e-3;
/// A segment is sampled no more finely than this, however long it is.
constexpr double mostSamples = 10'000;

uint32_t bitsOf(double number) {
    return std::abs(number) <= UINT32_MAX ? static_cast<uint32_t>(static_cast<int64_t>(number)) : 0;
}

/// KeyAttrDataFloat. Some of its floats are really packed integers, so text files write the bits of all.
std::vector<double> shapeData(const Value& value) {
    std::vector<double> data = value.numbers();
    if (value.type == Value::words && value.data.find('.') == std::string_view::npos)
        for (double& number : data)
            number = std::bit_cast<float>(bitsOf(number));
    return data;
}

} // namespace

Curve::Extrapolation::Extrapolation(const Record& record) {
    const std::string_view letter = record["Type"].value().data;
    const Value count = record["Repetition"].value();
    type = letter.empty() ? 'C' : letter.front();
    if (type == 'R' || type == 'M' || type == 'A')
        repetitions = count.type == 0 || count.integer() < 0 ? infinity : count.number();
}

Curve::Curve(const Record& record) : before_(record["Pre-Extrapolation"]), after_(record["Post-Extrapolation"]) {
    const std::vector<double> ticks = record["KeyTime"].value().numbers();
    const std::vector<double> values = record["KeyValueFloat"].value().numbers();
    for (size_t index = 0; index < std::min(ticks.size(), values.size()); ++index) {
        if (!std::isfinite(ticks[index] + values[index]) || (index > 0 && ticks[index] < ticks[index - 1]))
            throw Error("the keys of the animation curve {} are not finite, or out of order", record.value().integer());
        keys_.push_back({ticks[index] / ticksPerSecond, values[index]});
    }
    readShapes(record);
}

/// Each run of keys shares its flags and four numbers.
void Curve::readShapes(const Record& record) {
    const std::vector<double> flags = record["KeyAttrFlags"].value().numbers();
    const std::vector<double> lengths = record["KeyAttrRefCount"].value().numbers();
    const std::vector<double> data = shapeData(record["KeyAttrDataFloat"].value());
    size_t index = 0;
    for (size_t run = 0; run < std::min({flags.size(), lengths.size(), data.size() / 4}); ++run)
        for (const size_t end = std::min(keys_.size(), index + bitsOf(lengths[run])); index < end; ++index)
            readShape(index, bitsOf(flags[run]), &data[4 * run]);
}

/// `data` holds the slope out of this key, the slope into the next, and both their reaches in ten-thousandths.
void Curve::readShape(size_t index, uint32_t flags, const double* data) {
    Key& key = keys_[index];
    if ((flags & constant) != 0)
        key.segment = (flags & takesNext) != 0 ? Segment::stepNext : Segment::step;
    if ((flags & cubic) == 0)
        return;
    key.segment = Segment::cubic;
    const auto reaches = std::bit_cast<uint32_t>(static_cast<float>(data[2]));
    const auto handle = [&](double slope, Flag stated, uint32_t reach) {
        return (flags & stated) != 0 ? Handle{slope, std::min(1.0, reach / 1e4)} : Handle{slope};
    };
    key.out = handle(data[0], outReach, reaches & 0xffffU);
    if (index + 1 < keys_.size())
        keys_[index + 1].in = handle(data[1], nextInReach, reaches >> 16U);
    if ((flags & statedSlopes) == 0)
        key.in.slope = key.out.slope = automaticSlope(index, flags);
}

/// That of the line between the key's neighbours.
double Curve::automaticSlope(size_t index, uint32_t flags) const {
    const Key& before = keys_[index > 0 ? index - 1 : 0];
    const Key& key = keys_[index];
    const Key& after = keys_[std::min(index + 1, keys_.size() - 1)];
    const auto slope = [](const Key& from, const Key& to) {
        return to.time > from.time ? (to.value - from.value) / (to.time - from.time) : 0;
    };
    const double in = slope(before, key);
    const double out = slope(key, after);
    if ((flags & neverOvershoots) != 0) {
        const double steepest = in * out > 0 ? 3 * std::min(std::abs(in), std::abs(out)) : 0;
        return std::clamp(slope(before, after), -steepest, steepest);
    }
    return (flags & levelBesideEqual) != 0 && in * out == 0 ? 0 : slope(before, after);
}

double Curve::slopeAtEnd(bool early) const {
    const Key& key = early ? keys_.front() : keys_.end()[-2];
    const Key& next = (&key)[1];
    if (key.segment == Segment::cubic)
        return early ? key.out.slope : next.in.slope;
    return key.segment == Segment::linear && next.time > key.time ? (next.value - key.value) / (next.time - key.time)
                                                                  : 0;
}

double Curve::at(double time) const {
    const bool early = time < first();
    const double beyond = early ? first() - time : time - last();
    const double period = last() - first();
    const Extrapolation& way = early ? before_ : after_;
    const double sign = early ? -1 : 1;
    if (beyond <= 0 || period == 0 || way.repetitions == 0)
        return betweenKeys(time) +
               (beyond > 0 && period > 0 && way.type == 'K' ? sign * beyond * slopeAtEnd(early) : 0);
    const double cycle = std::min(std::floor(beyond / period) + 1, way.repetitions);
    const double into = std::min(beyond - (cycle - 1) * period, period);
    const bool mirrored = way.type == 'M' && std::fmod(cycle, 2) == 1;
    const double rise = way.type == 'A' ? keys_.back().value - keys_.front().value : 0;
    return betweenKeys(early != mirrored ? last() - into : first() + into) + sign * cycle * rise;
}

double Curve::betweenKeys(double time) const {
    const auto next = std::ranges::upper_bound(keys_, time, {}, &Key::time);
    if (next == keys_.begin())
        return next->value;
    const Key& key = next[-1];
    if (next == keys_.end() || key.segment == Segment::step || time == key.time)
        return key.value;
    const double length = next->time - key.time;
    const double share = key.segment == Segment::stepNext ? 1 : (time - key.time) / length;
    if (key.segment != Segment::cubic)
        return std::lerp(key.value, next->value, share);

    const Vec2 out(key.out.reach, key.value + key.out.slope * key.out.reach * length);
    const Vec2 in(1 - next->in.reach, next->value - next->in.slope * next->in.reach * length);
    return bezierAt({Vec2(0, key.value), out, in, Vec2(1, next->value)}, share, 30);
}

void Curve::addSampleTimes(const Playback& playback, bool everyFrame, std::vector<double>& times) const {
    addKeyedTimes(playback.frame, everyFrame, times);
    const auto addBeyond = [&](const Extrapolation& way, double end, double reach, double sign) {
        if (way.type != 'K' && way.repetitions == 0)
            return;
        const double step = std::max(playback.frame, reach / mostSamples);
        for (int count = 0; count * step < reach; ++count)
            times.push_back(end + sign * count * step);
        // A repetition may start with a jump.
        const double period = last() - first();
        for (int count = 0; count <= std::min(way.repetitions, mostSamples) && count * period < reach; ++count)
            for (const double side : {-instant, 0.0, instant})
                times.push_back(end + sign * count * period + side);
    };
    addBeyond(before_, first(), first() - playback.start, -1);
    addBeyond(after_, last(), playback.stop - last(), 1);
}

void Curve::addKeyedTimes(double frame, bool everyFrame, std::vector<double>& times) const {
    for (size_t index = 0; index + 1 < keys_.size(); ++index) {
        const Key& key = keys_[index];
        const Key& next = keys_[index + 1];
        const bool bends = key.segment == Segment::cubic && (key.out.slope != 0 || next.in.slope != 0);
        if (key.value == next.value && !bends)
            continue;
        times.insert(times.end(), {key.time, next.time});
        const double jump = std::min(instant, (next.time - key.time) / 2);
        if (key.segment == Segment::step || key.segment == Segment::stepNext) {
            times.push_back(key.segment == Segment::step ? next.time - jump : key.time + jump);
        } else if (key.segment == Segment::cubic || everyFrame) {
            const double step = std::max(frame, (next.time - key.time) / mostSamples);
            const double firstStep = std::ceil((key.time + jump) / step);
            for (int count = 0; count < mostSamples && (firstStep + count) * step < next.time - jump; ++count)
                times.push_back((firstStep + count) * step);
        }
    }
}

} // namespace scene::fbx
