#include "libscene/query/lookup.h"

#include "libscene/base/text.h"
#include "libscene/query/order.h"
#include "libscene/query/select.h"

#include <algorithm>

namespace scene {
namespace {

/// "the scene has 'a', 'b'", or that it has none.
std::string choices(std::span<const std::string> labels) {
    constexpr size_t most = 12;
    std::string text = labels.empty() ? "the scene has none" : "the scene has ";
    for (size_t index = 0; index < std::min(labels.size(), most); ++index)
        text += (index > 0 ? ", " : "") + labels[index];
    return labels.size() > most ? text + andMore(labels.size() - most) : text;
}

std::vector<NodeId> camerasAtOrBelow(const Scene& scene, const Order& order, const std::string& selector) {
    std::vector<NodeId> found;
    const std::vector<NodeId> matches = matchNodes(scene, {&selector, 1}).nodes;
    for (const NodeId branch : independentBranches(order, matches))
        for (const NodeId node : order.branch(branch))
            if (scene.nodes.traits(node).camera)
                found.push_back(node);
    return found;
}

} // namespace

NodeId findCamera(const Scene& scene, const std::string& name) {
    const Order order(scene.nodes);
    std::vector<NodeId> found = camerasAtOrBelow(scene, order, name);
    const bool selected = !found.empty();
    std::vector<std::string> labels;
    for (const NodeId node : order.staged()) {
        const CameraId camera = scene.nodes.traits(node).camera;
        if (!camera)
            continue;
        labels.push_back(scene.nodes.describe(node));
        if (!selected && (scene.cameras[camera].name == name || std::to_string(camera.index) == name))
            found.push_back(node);
    }
    if (found.size() != 1)
        throw Error("{} camera matches '{}'; {}", found.empty() ? "no" : "more than one", name, choices(labels));
    return found.front();
}

size_t findNamed(std::string_view noun, const std::string& typed, std::span<const std::string> names) {
    if (const auto named = std::find(names.begin(), names.end(), typed); named != names.end())
        return static_cast<size_t>(named - names.begin());
    std::vector<std::string> labels;
    for (size_t index = 0; index < names.size(); ++index) {
        if (std::to_string(index) == typed)
            return index;
        labels.push_back(names[index].empty() ? std::to_string(index) : fmt::format("'{}'", names[index]));
    }
    throw Error("no {} '{}'; {}", noun, typed, choices(labels));
}

} // namespace scene
