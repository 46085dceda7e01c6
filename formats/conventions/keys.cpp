#include "formats/conventions/keys.h"

#include "libscene/edit/build.h"

#include <glm/ext/quaternion_geometric.hpp>

#include <algorithm>

namespace scene {
namespace {

ElementType typeOf(Property property) {
    if (property == Property::weights || property == Property::visibility)
        return ElementType::scalar;
    return property == Property::rotation ? ElementType::vec4 : ElementType::vec3;
}

} // namespace

NodeId addHideable(Nodes& nodes) {
    NodeColumns columns(1);
    columns.sources.front() = R"({"extensions":{"KHR_node_visibility":{"visible":true}}})";
    columns.traits.front() = std::make_shared<NodeTraits>();
    return nodes.addCopy(Nodes(std::move(columns)), NodeId(0));
}

void KeyWriter::add(NodeId node, Property property, std::span<const double> times, std::span<const Trs> values,
                    Interpolation interpolation) {
    std::vector<double> numbers;
    Quat turn(1, 0, 0, 0);
    for (const Trs& value : values) {
        if (property == Property::rotation) {
            turn = glm::normalize(glm::dot(turn, value.rotation) < 0 ? -value.rotation : value.rotation);
            numbers.insert(numbers.end(), {turn.x, turn.y, turn.z, turn.w});
        } else {
            const Vec3& part = property == Property::scale ? value.scale : value.translation;
            numbers.insert(numbers.end(), {part.x, part.y, part.z});
        }
    }
    addChannel(node, property, times, numbers, interpolation);
}

void KeyWriter::addWeights(NodeId node, std::span<const double> times, std::span<const double> weights,
                           Interpolation interpolation) {
    addChannel(node, Property::weights, times, weights, interpolation);
}

void KeyWriter::addVisibility(NodeId node, std::span<const double> times, std::span<const double> shown) {
    addChannel(node, Property::visibility, times, shown, Interpolation::step);
}

void KeyWriter::addChannel(NodeId node, Property property, std::span<const double> times,
                           std::span<const double> numbers, Interpolation interpolation) {
    if (numbers.empty() || !targets_.emplace(node, property).second)
        return;
    const size_t width = numbers.size() / times.size();
    std::vector<float> seconds;
    std::vector<float> values;
    for (size_t key = 0; key < times.size(); ++key) {
        if (const auto time = static_cast<float>(std::max(0.0, times[key])); key == 0 || time > seconds.back())
            seconds.push_back(time);
        values.resize((seconds.size() - 1) * width);
        std::ranges::copy(numbers.subspan(key * width, width), std::back_inserter(values));
    }
    if (!std::isfinite(seconds.back()) || !std::ranges::all_of(values, [](float v) { return std::isfinite(v); }))
        throw Error("the animation of {} has a key that is not finite", scene_.nodes.describe(node));
    // A value that never changes needs only its first key and its last.
    if (seconds.size() > 2 &&
        std::equal(values.begin() + static_cast<ptrdiff_t>(width), values.end(), values.begin())) {
        seconds = {seconds.front(), seconds.back()};
        values.resize(2 * width);
    }
    AccessorId& input = inputs_[seconds];
    if (!input)
        input = addAccessor(scene_, seconds, Usage::times);
    animation_.channels.push_back(
        {.curve = static_cast<uint32_t>(animation_.curves.size()), .node = node, .property = property});
    Layout layout{typeOf(property)};
    Bytes stored = Bytes::owning(values);
    if (property == Property::visibility) {
        animation_.channels.back().pointer =
            fmt::format("/nodes/{}/extensions/KHR_node_visibility/visible", node.index);
        layout.component = Component::u8;
        stored = Bytes::owning(std::vector<uint8_t>(values.begin(), values.end()));
    }
    animation_.curves.push_back(
        {.times = input, .values = addAccessor(scene_, stored, layout, Usage::other), .interpolation = interpolation});
}

void KeyWriter::finish() {
    if (!animation_.channels.empty())
        scene_.animations.add(std::move(animation_));
}

} // namespace scene
