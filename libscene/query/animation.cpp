#include "libscene/query/animation.h"

#include "libscene/query/accessor.h"

#include <glm/ext/quaternion_common.hpp>

#include <algorithm>

namespace scene {
namespace {

using Numbers = std::vector<double>;

Numbers slerp(std::span<const float> from, std::span<const float> to, double share) {
    const auto unit = [](std::span<const float> q) { return glm::normalize(Quat(q[3], q[0], q[1], q[2])); };
    const Quat between = glm::slerp(unit(from), unit(to), share);
    return {between.x, between.y, between.z, between.w};
}

} // namespace

Numbers sampleCurve(const Scene& scene, const Curve& curve, double seconds, bool rotation) {
    const Array<float> times = readFloats(scene, curve.times);
    const Array<float> values = readFloats(scene, curve.values);
    // A spline's key is an in-tangent, a value and an out-tangent.
    const bool spline = curve.interpolation == Interpolation::cubicSpline;
    const size_t perKey = spline ? 3 : 1;
    const size_t width = times.empty() ? 0 : values.size() / (times.size() * perKey);
    if (width == 0 || width * times.size() * perKey != values.size() || (rotation && width != 4))
        throw Error(At("/accessors/{}", curve.values.index), "{} animation values do not fit {} key times",
                    values.size(), times.size());
    const auto valueAt = [&](size_t key, int tangent = 0) {
        return std::span(values).subspan((key * perKey + (spline ? 1 + tangent : 0)) * width, width);
    };

    const size_t after = std::upper_bound(times.begin(), times.end(), static_cast<float>(seconds)) - times.begin();
    const size_t key = after == 0 ? 0 : after - 1;
    Numbers result(valueAt(key).begin(), valueAt(key).end());
    if (after == 0 || after == times.size() || curve.interpolation == Interpolation::step)
        return result;

    const double span = times[after] - times[key];
    const double t = span > 0 ? std::clamp((seconds - times[key]) / span, 0.0, 1.0) : 0;
    if (rotation && !spline)
        return slerp(valueAt(key), valueAt(after), t);
    for (size_t i = 0; i < width; ++i) {
        result[i] += (valueAt(after)[i] - result[i]) * (spline ? t * t * (3 - 2 * t) : t);
        if (spline)
            result[i] += span * t * (1 - t) * ((1 - t) * valueAt(key, 1)[i] - t * valueAt(after, -1)[i]);
    }
    if (rotation)
        if (const double length = glm::length(Vec4(result[0], result[1], result[2], result[3])); length > 0)
            std::for_each(result.begin(), result.end(), [length](double& part) { part /= length; });
    return result;
}

double duration(const Scene& scene, AnimationId animation) {
    double end = 0;
    for (const AnimationId id : scene.animations.ids())
        if (!scene.animations.removed(id) && (!animation || animation == id))
            for (const Curve& curve : scene.animations[id].curves)
                if (const Array<float> times = readFloats(scene, curve.times); !times.empty())
                    end = std::max<double>(end, times[times.size() - 1]);
    return end;
}

std::vector<bool> movingNodes(const Scene& scene) {
    std::vector<bool> moving(scene.nodes.size());
    for (const AnimationId id : scene.animations.ids())
        if (!scene.animations.removed(id))
            for (const Channel& channel : scene.animations[id].channels)
                if (channel.movesNode())
                    moving[channel.node.index] = true;
    return moving;
}

} // namespace scene
