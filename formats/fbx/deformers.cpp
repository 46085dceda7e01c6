#include "formats/fbx/deformers.h"

#include <glm/gtc/type_ptr.hpp>

#include <algorithm>
#include <set>

namespace scene::fbx {
namespace {

constexpr std::string_view percent = "DeformPercent";

std::vector<const Object*> partsOfDeformers(const Object& geometry, std::string_view deformer, std::string_view part) {
    std::vector<const Object*> found;
    for (const Object* each : geometry.parts(deformer))
        std::ranges::copy(each->parts(part), std::back_inserter(found));
    return found;
}

std::optional<Mat4> matrixOf(const Record& record) {
    const std::vector<double> numbers = record.value().numbers();
    return numbers.size() == 16 ? std::optional(Mat4(glm::dmat4x3(glm::make_mat4(numbers.data())))) : std::nullopt;
}

} // namespace

double Shape::weightAt(const Take& take, double time) const {
    const double stated = channel->number(percent, channel->record[percent].value().number());
    const double now = take.valueAt(*channel, percent, Vec3(stated), time).x;
    if (stops.size() < 2)
        return 0;
    // The first and the last span go on past their ends.
    const auto high = std::upper_bound(stops.begin() + 1, stops.end() - 1, now);
    const double share = (now - high[-1]) / (*high - high[-1]);
    return full == *high ? share : full == high[-1] ? 1 - share : 0;
}

std::vector<Binding> bindingsOf(const Object& geometry) {
    std::vector<Binding> bindings;
    for (const Object* cluster : partsOfDeformers(geometry, "Skin", "Cluster")) {
        const std::vector<const Object*> bones = cluster->parts("Model");
        const std::optional<Mat4> boneFromModel = matrixOf(cluster->record["Transform"]);
        const std::optional<Mat4> worldFromBone = matrixOf(cluster->record["TransformLink"]);
        if (!bones.empty() && boneFromModel)
            bindings.push_back({cluster, bones.front(), *boneFromModel,
                                worldFromBone ? std::optional(*worldFromBone * *boneFromModel) : std::nullopt});
    }
    return bindings;
}

std::vector<Shape> shapesOf(const Object& geometry) {
    std::vector<Shape> shapes;
    for (const Object* channel : partsOfDeformers(geometry, "BlendShape", "BlendShapeChannel")) {
        const std::vector<const Object*> targets = channel->parts("Shape");
        const size_t count = targets.size();
        // For a single shape, Blender lists a weight for each vertex here.
        std::vector<double> fulls =
            count > 1 ? channel->record["FullWeights"].value().numbers() : std::vector<double>();
        std::erase_if(fulls, [](double full) { return !std::isfinite(full); });
        fulls.resize(count, 100);
        std::set<double> stops(fulls.begin(), fulls.end());
        stops.insert(0);
        for (size_t index = 0; index < count; ++index)
            shapes.push_back({channel, targets[index], {stops.begin(), stops.end()}, fulls[index]});
    }
    return shapes;
}

std::vector<double> sampleTimes(const std::vector<Shape>& shapes, const Take& take) {
    std::vector<double> times;
    bool driven = false;
    for (const Shape& shape : shapes) {
        driven = driven || take.drives(*shape.channel, percent);
        take.addSampleTimes(*shape.channel, percent, shape.stops.size() > 2, times);
    }
    return driven ? take.played(std::move(times)) : times;
}

} // namespace scene::fbx
