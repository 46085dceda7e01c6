#include "formats/fbx/take.h"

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

} // namespace

Take::Take(const Document& document, const Object& stack)
    : name(stack.name()), frame_(1 / framesPerSecond(document.settings())) {
    for (const Object* layer : stack.parts("AnimationLayer")) {
        for (const Object* curveNode : layer->parts("AnimationCurveNode")) {
            for (const auto& [target, property] : curveNode->targets) {
                if (layer->number("Mute") != 0 || !(property.starts_with("Lcl ") || property == "DeformPercent"))
                    continue;
                Drive& drive = drives_[{target, property}].emplace_back(readDrive(*curveNode, property));
                // The lowest layer is the base, whatever it says.
                if (layer != stack.links.front().object) {
                    drive.adds = layer->number("BlendMode") == 0;
                    drive.weight = layer->number("Weight", 100) / 100;
                }
            }
        }
    }
    findRange(stack);
}

Take::Drive Take::readDrive(const Object& curveNode, std::string_view property) {
    const std::array<std::string_view, 3> parts{property == "DeformPercent" ? "d|DeformPercent" : "d|X", "d|Y", "d|Z"};
    Drive drive;
    for (size_t part = 0; part < parts.size(); ++part) {
        if (const double stated = curveNode.number(parts[part], infinity); std::isfinite(stated))
            drive.constants[part] = stated;
        const auto link = std::ranges::find(curveNode.links, parts[part], &Object::Link::property);
        if (link == curveNode.links.end())
            continue;
        if (Curve curve(link->object->record); !curve.empty())
            drive.curves[part] = std::move(curve);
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

Vec3 Take::valueAt(const Object& object, std::string_view property, Vec3 atRest, double time) const {
    const auto found = drives_.find({&object, property});
    if (found == drives_.end())
        return atRest;
    Vec3 value = atRest;
    for (const Drive& drive : found->second) {
        for (int part = 0; part < 3; ++part) {
            const std::optional<Curve>& curve = drive.curves[part];
            const std::optional<double> own = curve ? curve->at(time) : drive.constants[part];
            if (own && !drive.adds)
                value[part] = std::lerp(value[part], *own, drive.weight);
            else if (own && property == "Lcl Scaling")
                value[part] *= std::copysign(std::pow(std::abs(*own), drive.weight), *own);
            else if (own)
                value[part] += *own * drive.weight;
        }
    }
    return value;
}

void Take::addSampleTimes(const Object& object, std::string_view property, bool everyFrame,
                          std::vector<double>& times) const {
    if (const auto found = drives_.find({&object, property}); found != drives_.end())
        for (const Drive& drive : found->second)
            for (const std::optional<Curve>& curve : drive.curves)
                if (curve)
                    curve->addSampleTimes(frame_, everyFrame, times);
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
