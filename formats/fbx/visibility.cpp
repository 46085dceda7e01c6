#include "formats/fbx/visibility.h"

#include <algorithm>
#include <set>

namespace scene::fbx {
namespace {

constexpr std::string_view property = "Visibility";

std::set<const Object*> inHiddenLayers(const Document& document) {
    std::set<const Object*> models;
    for (const Object* layer : document.all("DisplayLayer"))
        if (layer->number("Show", 1) == 0)
            for (const Object* model : layer->parts("Model"))
                models.insert(model);
    return models;
}

bool draws(const Object& model) {
    return !model.parts("Geometry").empty() ||
           std::ranges::any_of(model.parts("NodeAttribute"), [](const Object* part) { return part->is("Light"); });
}

} // namespace

bool Shown::at(const Take& take, double time) const {
    return ever && std::ranges::all_of(animated, [&](const Object* model) {
               return take.valueAt(*model, property, Vec3(model->number(property, 1)), time).x > 0;
           });
}

std::vector<double> Shown::changesIn(const Take& take) const {
    std::vector<double> samples;
    for (const Object* model : animated)
        take.addSampleTimes(*model, property, true, samples);
    std::vector<double> times;
    for (const double time : take.played(std::move(samples)))
        if (times.empty() || at(take, time) != at(take, times.back()))
            times.push_back(time);
    return times.size() == 1 && at(take, times.front()) == at({}, 0) ? std::vector<double>() : times;
}

std::vector<Visibility> visibilitiesOf(const Document& document, const Rig& rig, const std::vector<Take>& takes) {
    // Blender hides each object by itself, whatever its files say.
    const auto inherits = [&, byBlender = document.dialect() == Dialect::blender](size_t node) {
        return !byBlender && rig.model(node).number("Visibility Inheritance", 1) != 0;
    };
    std::vector<bool> allInherit(rig.size(), true);
    for (size_t node = rig.size(); node-- > 0;)
        if (const std::optional<size_t> parent = rig.parent(node); parent && !(allInherit[node] && inherits(node)))
            allInherit[*parent] = false;

    const std::set<const Object*> inHiddenLayer = inHiddenLayers(document);
    std::vector<Visibility> all(rig.size());
    // What a node's children must bring about themselves.
    std::vector<Shown> handedDown(rig.size());
    for (size_t node = 0; node < rig.size(); ++node) {
        const Object& model = rig.model(node);
        Shown shown = rig.parent(node) && inherits(node) ? handedDown[*rig.parent(node)] : Shown();
        const Shown own{.animated = {&model}};
        // Baked animation has keys for what is always shown, too.
        const bool blinks = std::ranges::any_of(
            takes, [&](const Take& take) { return take.drives(model, property) && !own.changesIn(take).empty(); });
        if (blinks)
            shown.animated.push_back(&model);
        if (inHiddenLayer.contains(&model) || !(blinks || own.at({}, 0)))
            shown.ever = false;
        (allInherit[node] ? all[node].branch : handedDown[node]) = std::move(shown);
        if (draws(model))
            all[node].content = model.number("Show", 1) == 0 ? Shown{.ever = false} : handedDown[node];
    }
    return all;
}

} // namespace scene::fbx
