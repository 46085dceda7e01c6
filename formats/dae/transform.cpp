#include "formats/dae/transform.h"

#include "libscene/mesh/normals.h"

#include <glm/gtc/quaternion.hpp>
#include <glm/trigonometric.hpp>

#include <algorithm>
#include <array>

namespace scene::dae {
namespace {

using Numbers = std::array<double, 16>;

/// Zero for an element that is no transform.
size_t numbersIn(std::string_view kind) {
    using Size = std::pair<std::string_view, size_t>;
    for (const auto& [name, count] : {Size{"matrix", 16}, Size{"translate", 3}, Size{"rotate", 4}, Size{"scale", 3},
                                      Size{"lookat", 9}, Size{"skew", 7}})
        if (kind == name)
            return count;
    return 0;
}

Mat4 lookAt(const Vec3& eye, const Vec3& interest, const Vec3& up) {
    const Vec3 back = directionOf(eye - interest).value_or(Vec3(0, 0, 1));
    const Vec3 right = directionOf(glm::cross(up, back)).value_or(Vec3(back.z + back.y, 0, -back.x));
    return {Vec4(right, 0), Vec4(glm::cross(back, right), 0), Vec4(back, 0), Vec4(eye, 1)};
}

/// As RenderMan has it: points slide along `along`, so far that `turned` turns by the angle.
Mat4 skew(double degrees, const Vec3& turned, const Vec3& along) {
    const Vec3 slide = directionOf(along).value_or(Vec3(0));
    const double ahead = glm::dot(turned, slide);
    const Vec3 across = turned - ahead * slide;
    const std::optional<Vec3> normal = directionOf(across);
    if (!normal)
        return Mat4(1);
    const double slope = ahead / glm::length(across);
    return {Mat3(1) + (std::tan(std::atan(slope) + glm::radians(degrees)) - slope) * glm::outerProduct(slide, *normal)};
}

Mat4 matrixFor(std::string_view kind, const Numbers& numbers) {
    const auto vector = [&](size_t first) { return Vec3(numbers[first], numbers[first + 1], numbers[first + 2]); };
    if (kind == "translate")
        return translationMatrix(vector(0));
    if (kind == "scale")
        return Trs{.scale = vector(0)}.matrix();
    if (kind == "lookat")
        return lookAt(vector(0), vector(3), vector(6));
    if (kind == "skew")
        return skew(numbers[0], vector(1), vector(4));
    if (kind == "matrix")
        return matrixOf(numbers.data());
    const std::optional<Vec3> axis = directionOf(vector(0));
    return axis ? glm::mat4_cast(glm::angleAxis(glm::radians(numbers[3]), *axis)) : Mat4(1);
}

/// Matrix keys are a turning object's samples. Blending their numbers would shrink it, so the turn is blended apart.
Mat4 blended(const Mat4& from, const Mat4& to, double share) {
    const Quat first = Transform(from).trs().rotation;
    const Quat second = Transform(to).trs().rotation;
    const auto stretch = [](const Quat& turn, const Mat4& matrix) {
        return glm::transpose(glm::mat3_cast(turn)) * Mat3(matrix);
    };
    Mat4 result(glm::mat3_cast(glm::normalize(glm::slerp(first, second, share))) *
                (stretch(first, from) * (1 - share) + stretch(second, to) * share));
    result[3] = from[3] + (to[3] - from[3]) * share;
    return result;
}

Mat4 moved(Element element, std::span<const double> rest, std::span<const Track> tracks, double time) {
    const auto valueAt = [&](double moment) {
        Numbers numbers{};
        std::ranges::copy(rest, numbers.begin());
        for (const Track& track : tracks)
            track.apply(moment, numbers);
        return matrixFor(element.name(), numbers);
    };
    if (tracks.empty() || !is(element, "matrix") ||
        !std::ranges::all_of(tracks, [](const Track& track) { return track.curve->straight(); }))
        return valueAt(time);
    double before = -infinity;
    double after = infinity;
    for (const Track& track : tracks) {
        const std::span<const double> times = track.curve->times();
        const auto next = std::ranges::upper_bound(times, time);
        before = next == times.begin() ? before : std::max(before, *(next - 1));
        after = next == times.end() ? after : std::min(after, *next);
    }
    if (before == time || !std::isfinite(after - before))
        return valueAt(time);
    return blended(valueAt(before), valueAt(std::nextafter(after, before)), (time - before) / (after - before));
}

} // namespace

Stack::Stack(const Document& document, Element node, const Space& space) : space_(space) {
    for (const Element element : node) {
        const size_t count = numbersIn(element.name());
        std::vector<double> values = count == 0 ? std::vector<double>() : document.numbers(element);
        if (values.empty())
            continue;
        if (values.size() < count)
            throw document.error(element, "<{}> has {} numbers, but needs {}", element.name(), values.size(), count);
        values.resize(count);
        steps_.push_back({element, std::move(values)});
    }
    // Blender writes its scale first and its location last, and means them the other way round.
    if (steps_.size() > 1 && document.blenderVersion() > 0 && is(steps_.front().element, "scale") &&
        attributeOf(steps_.back().element, "sid") == "location")
        std::swap(steps_.front(), steps_.back());
}

Mat4 Stack::at(const Clip& clip, double time) const {
    Mat4 product(1);
    for (const Step& step : steps_)
        product *= moved(step.element, step.values, clip.tracksOf(step.element), time);
    return space_.converted(product);
}

std::vector<Track> Stack::tracksIn(const Clip& clip) const {
    std::vector<Track> tracks;
    for (const Step& step : steps_)
        std::ranges::copy(clip.tracksOf(step.element), std::back_inserter(tracks));
    return tracks;
}

Mat4 Stack::takeStillEnd(std::span<const Clip> clips) {
    const auto moves = [&](const Step& step) {
        return std::ranges::any_of(clips, [&](const Clip& clip) { return !clip.tracksOf(step.element).empty(); });
    };
    const auto cut = std::find_if(steps_.rbegin(), steps_.rend(), moves).base() - steps_.begin();
    Stack end = *this;
    end.steps_.erase(end.steps_.begin(), end.steps_.begin() + cut);
    steps_.erase(steps_.begin() + cut, steps_.end());
    return end.atRest();
}

} // namespace scene::dae
