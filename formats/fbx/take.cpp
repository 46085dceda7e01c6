#include "formats/fbx/take.h"

#include "formats/fbx/euler.h"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <cmath>

namespace scene::fbx {
namespace {

double framesPerSecond(const Object& settings) {
    // By TimeMode. Zero stands for the custom rate.
    constexpr std::array rates{30.0, 120.0, 100.0,  60.0,   50.0, 48.0, 30.0, 30.0,  29.97, 29.97,
                               25.0, 24.0,  1000.0, 23.976, 0.0,  96.0, 72.0, 59.94, 119.88};
    const double mode = settings.number("TimeMode");
    const double listed = mode >= 0 && mode < rates.size() ? rates.at(static_cast<size_t>(mode)) : 0;
    const double rate = listed > 0 ? listed : settings.number("CustomFrameRate");
    return rate >= 20 && rate <= 120 ? rate : rates.front();
}

std::optional<Curve> curveOf(const Object& curveNode, std::string_view part) {
    const Object* keys = curveNode.linked(part);
    if (!keys)
        return {};
    Curve curve(keys->record);
    return curve.empty() ? std::nullopt : std::optional(std::move(curve));
}

bool isPlayed(std::string_view property) {
    return property.starts_with("Lcl ") || property == "DeformPercent" || property == "Visibility";
}

/// A mirror stays one, unless it has no share.
Vec3 shareOfScale(Vec3 scale, double share) {
    for (int axis = 0; axis < 3; ++axis)
        scale[axis] = share == 0 ? 1 : std::copysign(std::pow(std::abs(scale[axis]), share), scale[axis]);
    return scale;
}

} // namespace

Take::Take(const Document& document, const Object& stack)
    : name(stack.name()), frame_(1 / framesPerSecond(document.settings())) {
    for (const Object* layer : stack.parts("AnimationLayer")) {
        // The lowest layer is the base, whatever it says.
        const auto joining =
            std::make_shared<const Layer>(layer == stack.links.front().object ? Layer() : readLayer(*layer));
        for (const Object* curveNode : layer->parts("AnimationCurveNode")) {
            for (const auto& [target, property] : curveNode->targets) {
                if (layer->number("Mute") != 0 || !isPlayed(property))
                    continue;
                drives_[{target, property}].emplace_back(readDrive(*curveNode, property)).layer = joining;
            }
        }
    }
    findRange(stack);
}

Take::Layer Take::readLayer(const Object& layer) {
    const Object* weights = layer.linked("Weight");
    return {layer.number("BlendMode") == 0, layer.number("RotationAccumulationMode") == 0,
            layer.number("ScaleAccumulationMode") == 0, layer.number("Weight", 100),
            weights ? curveOf(*weights, "d|Weight") : std::nullopt};
}

Vec3 Take::Layer::join(const Vec3& below, const Vec3& own, std::string_view property, double time) const {
    const double share = std::clamp((weights ? weights->at(time) : weight) / 100, 0.0, 1.0);
    if (!adds && share == 1)
        return own;
    if (composesRotations && property == "Lcl Rotation") {
        const Quat lower = fromDegrees(below);
        const Quat upper = fromDegrees(own);
        return toDegrees(glm::slerp(lower, adds ? lower * upper : upper, share));
    }
    if (multipliesScales && property == "Lcl Scaling")
        return shareOfScale(below, adds ? 1 : 1 - share) * shareOfScale(own, share);
    return adds ? below + own * share : glm::mix(below, own, share);
}

Take::Drive Take::readDrive(const Object& curveNode, std::string_view property) {
    const std::array<std::string, 3> parts{property.starts_with("Lcl ") ? "d|X" : std::string("d|").append(property),
                                           "d|Y", "d|Z"};
    Drive drive;
    for (size_t part = 0; part < parts.size(); ++part) {
        if (const double stated = curveNode.number(parts[part], infinity); std::isfinite(stated))
            drive.constants[part] = stated;
        drive.curves[part] = curveOf(curveNode, parts[part]);
    }
    return drive;
}

/// A take that states no range is played from time zero, or an earlier first key, to its last key.
void Take::findRange(const Object& stack) {
    start = stack.number("LocalStart") / ticksPerSecond;
    stop = stack.number("LocalStop") / ticksPerSecond;
    if (start < stop)
        return;
    start = stop = 0;
    for (const auto& entry : drives_)
        for (const Drive& drive : entry.second)
            for (const std::optional<Curve>& curve : drive.curves)
                if (curve) {
                    start = std::min(start, curve->first());
                    stop = std::max(stop, curve->last());
                }
}

bool Take::drives(const Object& object, std::string_view property) const {
    return drives_.contains({&object, property});
}

bool Take::composesRotation(const Object& object) const {
    const auto found = drives_.find({&object, "Lcl Rotation"});
    return found != drives_.end() &&
           std::ranges::any_of(found->second, [](const Drive& drive) { return drive.layer->composesRotations; });
}

Vec3 Take::valueAt(const Object& object, std::string_view property, Vec3 atRest, double time) const {
    const auto found = drives_.find({&object, property});
    if (found == drives_.end())
        return atRest;
    Vec3 value = atRest;
    for (const Drive& drive : found->second) {
        // A part that the layer does not state changes nothing.
        const Layer& layer = *drive.layer;
        Vec3 own = layer.adds ? Vec3(layer.multipliesScales && property == "Lcl Scaling" ? 1 : 0) : value;
        for (int part = 0; part < 3; ++part) {
            const std::optional<Curve>& curve = drive.curves[part];
            own[part] = curve ? curve->at(time) : drive.constants[part].value_or(own[part]);
        }
        value = layer.join(value, own, property, time);
    }
    return value;
}

void Take::addSampleTimes(const Object& object, std::string_view property, bool everyFrame,
                          std::vector<double>& times) const {
    const auto found = drives_.find({&object, property});
    if (found == drives_.end())
        return;
    // Factors bend each other's straight lines.
    everyFrame = everyFrame || (property == "Lcl Scaling" && found->second.back().layer->multipliesScales);
    for (const Drive& drive : found->second) {
        for (const std::optional<Curve>& curve : drive.curves)
            if (curve)
                curve->addSampleTimes({start, stop, frame_}, everyFrame, times);
        if (const std::optional<Curve>& weights = drive.layer->weights)
            weights->addSampleTimes({start, stop, frame_}, true, times);
    }
}

std::vector<double> Take::frames() const {
    constexpr double most = 100'000;
    const double step = std::max(frame_, (stop - start) / most);
    std::vector<double> times;
    for (int count = 0; count < most && start + count * step < stop; ++count)
        times.push_back(start + count * step);
    return played(std::move(times));
}

std::vector<double> Take::played(std::vector<double> times) const {
    std::erase_if(times, [&](double time) { return time < start || time > stop; });
    times.insert(times.end(), {start, stop});
    std::ranges::sort(times);
    // A key on a frame and that frame differ by rounding.
    times.erase(std::unique(times.begin(), times.end(), [](double a, double b) { return b - a < 1e-6; }), times.end());
    return times;
}

} // namespace scene::fbx
