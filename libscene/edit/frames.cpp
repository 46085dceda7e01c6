#include "libscene/edit/frames.h"

#include "libscene/edit/affine.h"
#include "libscene/edit/build.h"
#include "libscene/query/accessor.h"

#include <cmath>

namespace scene {
namespace {

/// Between two scales that differ by the share d, the reciprocals' line is off by d squared over four. At this share
/// that is below a float's rounding, which covers the jitter that exporters bake into constant scales.
constexpr float steadyScale = 3e-4F;

size_t numbersPerKey(const Curve& curve) {
    return curve.interpolation == Interpolation::cubicSpline ? 9 : 3;
}

/// A spline's key is a tangent, a value and a tangent.
bool isTangent(const Curve& curve, size_t number) {
    return curve.interpolation == Interpolation::cubicSpline && number / 3 % 3 != 1;
}

/// Whether the reciprocals of a scale curve's keys interpolate to the reciprocal of the curve.
bool hasReciprocal(const Scene& scene, const Curve& curve) {
    const Array<float> numbers = readFloats(scene, curve.values);
    const size_t stride = numbersPerKey(curve);
    for (size_t index = 0; index < numbers.size(); ++index) {
        const float number = numbers[index];
        if (isTangent(curve, index) ? number != 0 : !std::isnormal(number))
            return false;
        if (curve.interpolation != Interpolation::step && index >= stride &&
            std::abs(number - numbers[index - stride]) > steadyScale * std::abs(number))
            return false;
    }
    return true;
}

/// Negating and conjugating commute with every interpolation, so they are exact between the keys too.
Curve inverseCurve(Scene& scene, const Curve& curve, Property property) {
    const Array<float> original = readFloats(scene, curve.values);
    std::vector<float> numbers(original.begin(), original.end());
    for (size_t index = 0; index < numbers.size(); ++index) {
        if (property == Property::scale)
            numbers[index] = isTangent(curve, index) ? 0 : 1 / numbers[index];
        else if (property == Property::translation || index % 4 != 3)
            numbers[index] = -numbers[index];
    }
    const Layout layout{scene.accessors[curve.values].type};
    return {.times = curve.times,
            .values = addAccessor(scene, Bytes::owning(std::move(numbers)), layout, Usage::other),
            .interpolation = curve.interpolation};
}

Trs inversePart(const Trs& trs, Property property) {
    if (property == Property::translation)
        return {.translation = -trs.translation};
    if (property == Property::scale)
        return {.scale = 1.0 / trs.scale};
    return {.rotation = {trs.rotation.w, -trs.rotation.x, -trs.rotation.y, -trs.rotation.z}};
}

} // namespace

Frames::Frames(Scene& scene, NodeChannels& channels, NodeId parent, NodeId top, bool overTime)
    : scene_(scene), channels_(channels), overTime_(overTime),
      known_(scene.nodes, {}, [this](const Frame& above, NodeId node) { return enter(above, node); }) {
    for (NodeId node = parent; node != top; node = scene.nodes.parent(node))
        checkUndoable(node);
    Frame frame{parent};
    for (NodeId node = parent; node != top; node = scene.nodes.parent(node)) {
        known_.set(node, frame);
        frame = leave(frame, node);
    }
    known_.set(top, frame);
}

void Frames::checkUndoable(NodeId node) const {
    if (!inverseOf(scene_.nodes.local(node).matrix()))
        throw Error("no world transform can be kept under {}, which has a scale of zero; use --keep-local",
                    scene_.nodes.describe(node));
    for (const auto& [animation, channel] : channels_.of(node))
        if (overTime_ && channel.property == Property::scale &&
            !hasReciprocal(scene_, scene_.animations[animation].curves[channel.curve]))
            throw Error("no world transform can be kept exactly under {}, whose animated scale has no inverse in "
                        "glTF's curves; use --keep-rest or --keep-local",
                        scene_.nodes.describe(node));
}

Frame Frames::enter(const Frame& above, NodeId node) {
    if (!moves(node))
        return {above.holder, above.offset * scene_.nodes.local(node).matrix()};
    const NodeId player = addHelperIn(above, scene_.nodes.local(node).trs());
    channels_.copyMotion(node, player);
    return {player};
}

Frame Frames::leave(const Frame& inside, NodeId node) {
    if (!moves(node))
        return {inside.holder, inside.offset * inverseOf(scene_.nodes.local(node).matrix()).value()};
    Frame frame = inside;
    for (const Property property : {Property::scale, Property::rotation, Property::translation})
        frame = undo(frame, node, property);
    return frame;
}

Frame Frames::undo(const Frame& from, NodeId node, Property property) {
    const Trs atRest = inversePart(scene_.nodes.local(node).trs(), property);
    if (!channels_.drives(node, property))
        return {from.holder, from.offset * atRest.matrix()};
    const NodeId helper = addHelperIn(from, atRest);
    for (const auto& [animation, channel] : channels_.of(node)) {
        if (channel.property != property)
            continue;
        std::vector<Curve>& curves = scene_.animations.edit(animation).curves;
        curves.push_back(inverseCurve(scene_, curves[channel.curve], property));
        channels_.add(
            {animation, {.curve = static_cast<uint32_t>(curves.size() - 1), .node = helper, .property = property}});
    }
    return {helper};
}

NodeId Frames::addHelperIn(const Frame& frame, const Trs& local) {
    std::vector<Trs> line = frame.offset == Mat4(1) ? std::vector<Trs>() : shearFreeFactors(frame.offset);
    line.push_back(local);
    NodeId last = frame.holder;
    for (const Trs& trs : line) {
        const NodeId helper = addHelper(scene_.nodes, trs);
        scene_.nodes.link(helper, std::exchange(last, helper));
    }
    return last;
}

} // namespace scene
